import { expect, it } from 'vitest';
import { rereadFacts } from '../../src/facts/reread/reread.js';
import { ENCODER } from '../../src/models/hub/catalog.js';
import { MINUTE } from '../../src/platform/time.js';
import { needModel } from '../support/models.js';
import { startService } from '../support/service.js';

/** `byRules` stores as a set-up with no model does. */
async function start(context) {
  needModel(context, ENCODER);
  const service = await startService({ realModels: true });
  const { encoder } = service.services;
  async function byRules(userId: string, ...texts: string[]) {
    service.services.encoder = null;
    const facts = [];
    for (const text of texts) {
      facts.push(...(await service.post('/memories', { userId, text })).facts);
      service.pass(MINUTE);
    }
    service.services.encoder = encoder;
    return facts;
  }
  const values = async (userId: string) =>
    (await service.list('/facts', { userId, reveal: true })).map(({ value }) => value).toSorted();
  const reread = (dryRun = false) => rereadFacts(service.services, { dryRun }, () => {});
  return { service, byRules, values, reread };
}

it('adds what the rules missed and takes back what they misread, once, and a dry run only counts', async (context) => {
  const { service, byRules, values, reread } = await start(context);
  await byRules(
    'anna',
    'I live in Ghent',
    'Je suis allergique aux noix',
    'on a déménagé à Brest',
    'I work at Hogwarts. Haha, not really.',
  );
  expect(await values('anna')).toEqual(['Ghent', 'Hogwarts']);

  const counts = { users: 1, messages: 4, added: 2, ended: 1, retracted: 1, skipped: 0 };
  expect([await reread(true), await values('anna')]).toEqual([counts, ['Ghent', 'Hogwarts']]);
  expect([await reread(), await values('anna')]).toEqual([counts, ['Brest', 'noix']]);
  expect((await service.recall('Where do I live?', { reveal: true })).facts).toMatchObject([
    { value: 'Brest' },
  ]);
  expect(await reread()).toMatchObject({ added: 0, ended: 0, retracted: 0 });
});

it('brings back nothing that was deleted or retracted, and leaves what the caller stated', async (context) => {
  const { service, byRules, values, reread } = await start(context);
  const FRENCH = ["J'habite à Lyon", 'Je suis allergique aux noix'];

  const [deleted] = await byRules('deleted', 'I live in Lyon', ...FRENCH);
  await service.remove(`/facts/${deleted.id}`, { userId: 'deleted' });

  const [retracted] = await byRules('retracted', 'I live in Lyon', ...FRENCH);
  await service.post(`/facts/${retracted.id}/retraction`, { userId: 'retracted', reason: 'wrong' });

  await service.state({ predicate: 'lives_in', value: 'Oslo' }, { userId: 'stated' });
  await byRules('stated', ...FRENCH, "j'ai quitté Oslo");

  await byRules('stated and deleted', ...FRENCH);
  const gone = await service.state(
    { predicate: 'lives_in', value: 'Lyon' },
    { userId: 'stated and deleted' },
  );
  await service.remove(`/facts/${gone.id}`, { userId: 'stated and deleted' });

  const { facts } = await service.post('/memories', { userId: 'read by the head', text: FRENCH[0] });
  await service.remove(`/facts/${facts[0].id}`, { userId: 'read by the head' });

  for (let run = 0; run < 2; run++) {
    expect((await reread()).skipped).toBeGreaterThan(0);
    const users = ['deleted', 'retracted', 'stated', 'stated and deleted', 'read by the head'];
    expect(await Promise.all(users.map(values))).toEqual([['noix'], ['noix'], ['Oslo', 'noix'], [], []]);
  }
});

it('lets no earlier message of a call undo a later one, and reads nothing that its writer or its readers may not have', async (context) => {
  const { service, byRules, values, reread } = await start(context);
  const said = ['I work at Airbus.', 'I quit my job.', 'I work at Siemens.'];
  await service.post('/memories', {
    userId: 'one call',
    messages: said.map((content) => ({ role: 'user', content })),
  });

  const barred = await service.withKey({ scopes: ['memory:write'], layers: ['messages'] });
  await barred.remember("J'habite à Brest", { userId: 'barred' });

  const doctor = await service.withKey({ agent: 'doctor', scopes: ['memory:write'] });
  const question = [{ role: 'assistant', content: 'Are you allergic to anything?' }];
  await doctor.post('/memories', { userId: 'private', sessionId: 's', private: true, messages: question });
  await service.remember('Peanuts', { userId: 'private', sessionId: 's' });

  const [hobby] = await byRules('other predicate', 'My hobby is chess.');
  await service.remove(`/facts/${hobby.id}`, { userId: 'other predicate' });

  await reread();
  const users = ['one call', 'barred', 'private', 'other predicate'];
  expect(await Promise.all(users.map(values))).toEqual([['Siemens'], [], [], []]);
});

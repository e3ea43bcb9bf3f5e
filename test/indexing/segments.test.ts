/** A user's keyword index is stored in sealed segments. They must never keep what the ledger has let go. */
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { SEGMENT_FORMAT } from '../../src/indexing/keywords/segment.js';
import { writeDueSegments } from '../../src/indexing/keywords/write-segments.js';
import { termsOf } from '../../src/language/terms.js';
import { DAY } from '../../src/platform/time.js';
import { DESK, times, turnsOf } from '../support/layers.js';
import { memoriesInSegments } from '../support/segments.js';
import { holdNext, startService } from '../support/service.js';

const TOPICS = ['router', 'invoice', 'garden', 'bicycle', 'passport', 'piano', 'harbour'];
const filler = (i: number) => `The ${TOPICS[i % 7]} came up again in talk ${i}, with the ${TOPICS[i % 5]}`;

/** Anna has one memory about a zeppelin among others, and all are in segments. */
async function startWithSegments({ others = 70, zeppelin = {} } = {}) {
  const service = await startService();
  const memory = await service.remember('We flew in a zeppelin last March', zeppelin);
  await service.post('/memories', { sessionId: 's', messages: turnsOf(times(others, filler)) });
  await writeDueSegments(service.services);
  const { id: space } = await service.spaceOf();
  const storedTerms = async () => (await memoriesInSegments(service, space)).flatMap(({ terms }) => terms);
  expect(await storedTerms()).toContain('zeppelin');
  const reopened = () => startService({ dataDir: service.dataDir, time: service.time });
  return { service, memory, space, storedTerms, reopened };
}

it('a new process ranks from the segments exactly as the writer does, and opens only the later records', async () => {
  const { service, space, reopened } = await startWithSegments({ others: 480 });
  expect((await service.stores.ledger.segments.from(space, 0, 10)).length).toBeGreaterThan(1);
  const later = await service.remember('The piano tuner comes on Friday', { sessionId: 's' });
  const rankingsOf = (server) =>
    Promise.all(
      ['piano and harbour', 'What did we do in March?', 'zeppelin'].map(async (query) =>
        (await server.recall(query, { intent: 'historical_context', topK: 30 })).memories.map(
          ({ id, score }) => [id, score],
        ),
      ),
    );

  const cold = await reopened();
  const opened: string[] = [];
  const { memoriesIn } = cold.stores.ledger.records;
  cold.stores.ledger.records.memoriesIn = async (...input) => {
    const records = await memoriesIn(...input);
    opened.push(...records.map(({ id }) => id));
    return records;
  };
  const fromSegments = await rankingsOf(cold);
  expect(opened).toEqual([later.id]);

  await service.stores.ledger.segments.clear();
  expect(fromSegments).toEqual(await rankingsOf(await reopened()));
  expect(fromSegments.map(({ length }) => length > 0)).toEqual([true, true, true]);
});

it.each([
  ['deletion', (service, id) => service.remove(`/memories/${id}`)],
  ['correction', (service, id) => service.correct(id, 'We flew in a balloon')],
  [
    'deletion under a hold',
    async (service, id) => {
      await service.post('/holds', {});
      await service.remove(`/memories/${id}`);
    },
  ],
  [
    'purge',
    async (service) => {
      service.pass(2 * DAY);
      await service.sweep();
    },
  ],
])('a %s takes the words out of the segments at once, and the rest are stored again', async (_, forget) => {
  const { service, memory, storedTerms, reopened } = await startWithSegments({
    zeppelin: { ttlSeconds: 86_400 },
  });
  await forget(service, memory.id);
  expect(await storedTerms()).not.toContain('zeppelin');
  await writeDueSegments(service.services);
  const terms = await storedTerms();
  expect([terms.includes('zeppelin'), terms.includes('harbour')]).toEqual([false, true]);
  expect(await (await reopened()).history('zeppelin')).not.toContain(memory.text);
});

it.each([
  ['deletion', (service, id) => service.remove(`/memories/${id}`)],
  ['correction', (service, id) => service.correct(id, 'We flew in a balloon')],
  ['erasure', (service) => service.post('/erasures', {})],
])('a segment that was made before a %s is not stored after it', async (_, forget) => {
  const { service, memory, space } = await startWithSegments();
  await service.stores.ledger.segments.clear();
  const held = holdNext(service, 'ledger.segments.put');
  const writing = writeDueSegments(service.services);
  await held.reached;
  await forget(service, memory.id);
  held.release();
  await writing;
  expect(await service.stores.ledger.segments.from(space, 0, 10)).toEqual([]);
});

it('a name that is purged is in no segment, though its token was sent back before the purge', async () => {
  const { service, storedTerms } = await startWithSegments();
  await service.remember('Lunch was with Zebulon Quixley', {
    ttlSeconds: 60,
    knownValues: ['Zebulon Quixley'],
  });
  await service.post('/memories', { messages: turnsOf(times(480, filler)) });
  service.pass(40 * DAY);
  await service.post('/memories', {
    messages: turnsOf(['The parcel is for [PERSON_1]', ...times(70, filler)]),
  });
  await writeDueSegments(service.services);
  expect(await storedTerms()).toContain('zebulon');
  expect((await service.sweep()).removed.values).toBe(1);
  expect((await storedTerms()).filter((term) => /parcel|zebulon/.test(term))).toEqual(['parcel']);
});

it('an erasure removes the segments', async () => {
  const { service, space } = await startWithSegments();
  await service.post('/erasures', {});
  expect(await service.stores.ledger.segments.from(space, 0, 10)).toEqual([]);
});

it('a segment that is damaged, or older than an unlearnt value, is passed over', async () => {
  const { service, space, reopened } = await startWithSegments();
  await service.remember('We deploy with Zorvex', { knownValues: ['Zorvex'] });
  await service.post('/unlearn', { value: 'Zorvex' });
  expect(await memoriesInSegments(service, space)).toEqual([]);
  await writeDueSegments(service.services);
  expect((await memoriesInSegments(service, space)).at(-1).terms).toEqual(termsOf('We deploy with Zorvex'));

  const [segment] = await service.stores.ledger.segments.from(space, 0, 1);
  await service.stores.ledger.segments.put(
    await service.spaceOf(),
    { ...segment, body: Buffer.alloc(40, 1) },
    [],
  );
  expect((await (await reopened()).history('zeppelin'))[0]).toMatch(/zeppelin/);
});

it('a team gets no segments, because they would outlast the key of a user whom its records are about', async () => {
  const service = await startService();
  await service.post('/memories', { ...DESK, userId: 'anna', messages: turnsOf(times(70, filler)) });
  const [team] = await service.stores.ledger.segments.due('', 10);
  await writeDueSegments(service.services);
  const { segments } = service.stores.ledger;
  expect([team.team, await segments.from(team.id, 0, 1), await segments.due('', 10)]).toEqual([
    'desk',
    [],
    [],
  ]);
});

it('the terms of these texts are those of the present segment format', () => {
  const texts = [
    "I've been running the quarterly reports since [PERSON_2.1] left, and never liked them",
    'Die Stromrechnungen für unsere Wohnung wurden gestern bezahlt',
    'Nous avons déménagé à Lyon avec les enfants pendant les vacances',
    'Compramos los billetes para las vacaciones de los niños',
    'Мы заменили сломанные роутеры на прошлой неделе',
    '我们下周去北京 flight AB123',
  ];
  const digest = createHash('sha256').update(JSON.stringify(texts.map((text) => termsOf(text))));
  // If the terms change, raise SEGMENT_FORMAT with the digest.
  expect([SEGMENT_FORMAT, digest.digest('hex').slice(0, 8)]).toEqual([1, 'd8d27b4e']);
});

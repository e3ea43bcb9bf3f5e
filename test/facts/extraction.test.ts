import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SubjectFacts } from '../../src/facts/subject-facts.js';
import { DAY } from '../../src/platform/time.js';
import { temporaryFolder } from '../support/files.js';
import { startService } from '../support/service.js';

const lines = (facts) =>
  facts.map(({ subject, predicate, value }) => `${subject} ${predicate} ${value}`.replace(/^user /, ''));
const profile = async (service, query = {}) =>
  lines(await service.list('/facts', { reveal: true, ...query }));
const asking = async (service, query: string) =>
  lines((await service.recall(query, { intent: 'factual_recall', reveal: true })).facts);

async function after(...texts: string[]) {
  const service = await startService();
  for (const text of texts) {
    await service.remember(text);
    service.pass(DAY);
  }
  return service;
}

it('reads what users say of themselves', async () => {
  const service = await startService();
  const cases: [string, string[]][] = [
    ['I live in Lyon, write to anna@example.org', ['lives_in Lyon']],
    ["Hi, my name is Maria Lopez and I'm 34 years old.", ['name Maria Lopez', 'age 34']],
    ['I work as a nurse at Mercy General.', ['works_at Mercy General', 'occupation nurse']],
    [
      "I'm allergic to peanuts and shellfish, and I'm vegan",
      ['allergic_to peanuts', 'allergic_to shellfish', 'diet vegan'],
    ],
    ["I love jazz but I can't stand opera", ['likes jazz', 'dislikes opera']],
    ['I drive a Honda Jazz, will the boxes fit?', ['vehicle Honda Jazz']],
    ['My router is a Netgear R7000. My shoe size is 38.', ['device Netgear R7000', 'shoe_size 38']],
    ['Please contact me by email. I prefer German.', ['contact_channel email', 'language German']],
    ['My sister lives in Porto', ['relative sister', 'sister lives_in Porto']],
    ['Я живу в Казани и работаю в Яндексе', ['lives_in Казань', 'works_at Яндекс']],
    ['Перешёл на тариф «Гига 500». У меня аллергия на орехи', ['plan Гига 500', 'allergic_to орех']],
    ['Мою собаку зовут Бим', ['pet собака', 'собака name Бим']],
    ['Мой любимый цвет — синий', ['любимый_цвет синий']],
  ];
  for (const [i, [text, facts]] of cases.entries()) {
    await service.remember(text, { userId: `u${i}` });
    expect(await profile(service, { userId: `u${i}` }), text).toEqual(facts);
  }
});

it('reads no fact from questions, wishes, conditions, quotations, passing states, or the assistant', async () => {
  const service = await startService();
  const texts = [
    'Do I live in Lyon?',
    'I wish I lived in Rome. I want to move to Oslo. Maybe I like opera.',
    'If I live in Spain, I am on the Gold plan.',
    'He said I work at Siemens. The form reads "I live in Berlin and I love it".',
    'I used to live in Denver. I would like a refund. I have a question.',
    'My internet is slow. My card is not working. My password is hunter2x.',
    'We moved to Friday. I moved to Android. I moved to Paris in 2010. I love it, thanks! Мы переехали в Zoom.',
    'Margaret is a beagle. Margaret lives in Rome.',
    'I live in fear of outages. I love it. I am a customer.',
    'Хочу переехать в Сочи. Если я живу в Туле, есть скидка? Мой интернет не работает.',
  ];
  for (const text of texts) expect((await service.post('/memories', { text })).facts, text).toEqual([]);
  await service.post('/memories', { messages: [{ role: 'assistant', content: 'I live in Lyon' }] });
  await service.remember('I live in Lyon', { kind: 'event' });
  expect(await profile(service)).toEqual([]);
});

describe('over time', () => {
  it('a change supersedes, marks its old message outdated, and history can still be asked', async () => {
    const service = await after('I live in Lyon', 'We moved to Porto last week');
    const reply = await service.recall('Where do I live?');
    expect([lines(reply.facts), reply.route.searched, reply.context.includes('Lyon')]).toEqual([
      ['lives_in Porto'],
      ['graph', 'vector', 'keyword'],
      false,
    ]);
    expect((await service.recall('Lyon', { intent: 'historical_context' })).memories).toMatchObject([
      { outdated: true },
    ]);
    expect(lines((await service.recall('Where do I live?', { asOf: '2026-06-15T18:00:00Z' })).facts)).toEqual(
      ['lives_in Lyon'],
    );
  });

  it('a negation ends a fact, and a new thing of a sort replaces the old', async () => {
    const service = await after(
      'I work at Siemens. I like tea and jazz. I have an iPhone 12. I drive a Skoda.',
      'I no longer work at Siemens. I hate tea. I bought a Pixel 9. I sold my car.',
    );
    expect(await profile(service)).toEqual(['likes jazz', 'dislikes tea', 'device Pixel 9']);
    expect(await profile(await after('Я вегетарианец', 'Я больше не вегетарианец'))).toEqual([]);
  });

  it('a late message displaces nothing newer, not even a mere repeat', async () => {
    const service = await startService();
    const say = (content: string, at: string) =>
      service.post('/memories', { messages: [{ role: 'user', content, at }] });
    await say('I live in Lyon', '2026-01-01');
    expect((await say('I live in Lyon', '2026-05-01')).facts[0].sources).toHaveLength(2);
    await say('I live in Porto', '2026-03-01');
    await say('I no longer live in Lyon', '2026-02-01');
    expect(await profile(service)).toEqual(['lives_in Lyon']);
  });

  it('chat does not override a system of record, which overrides chat', async () => {
    const service = await after("I'm on the Basic plan");
    await service.state({ predicate: 'plan', value: 'Gold', authoritative: true, validFrom: '2026-01-01' });
    await service.remember('I switched to the Platinum plan. I cancelled my subscription.');
    expect(
      (await service.call('POST', '/facts', { userId: 'anna', facts: [{ predicate: 'plan', value: 'Duo' }] }))
        .body.code,
    ).toBe('fact_conflict');
    expect(await profile(service)).toEqual(['plan Gold']);
    await service.state({ predicate: 'plan', value: 'Silver', authoritative: true });
    expect(await profile(service)).toEqual(['plan Silver']);
  });

  it('a retracted fact keeps its reason, gives way to the one before it, and is not read again from the same words', async () => {
    const service = await after('I live in Lyon', 'I live in Narnia');
    const [{ id }] = await service.list('/facts');
    expect(
      await service.post(`/facts/${id}/retraction`, { reason: 'A joke, says me@example.org' }),
    ).toMatchObject({ status: 'retracted', retraction: { reason: 'A joke, says [EMAIL_1]' } });
    await service.remember('I live in Narnia');
    expect([await profile(service), await asking(service, 'Where do I live?')]).toEqual([
      ['lives_in Lyon'],
      ['lives_in Lyon'],
    ]);
    expect((await service.list('/facts', { history: true })).map(({ status }) => status)).toEqual([
      'current',
      'retracted',
    ]);
    expect(
      (await service.call('POST', `/facts/${id}/retraction`, { userId: 'ben', reason: 'x' })).status,
    ).toBe(404);
  });
});

describe('in the graph', () => {
  it('a walk answers by name or by kind, and two dogs stay two', async () => {
    const service = await after(
      'I have a dog named Rex. He is a collie.',
      'We adopted a beagle called Biscuit',
      'My wife Maria works at Airbus',
    );
    expect(await asking(service, 'What breed is Rex?')).toEqual(['dog breed collie']);
    expect(await asking(service, 'what breed is biscuit')).toEqual(['dog 2 breed beagle']);
    expect((await asking(service, "What is my dog's name?")).toSorted()).toEqual([
      'dog 2 name Biscuit',
      'dog name Rex',
    ]);
    expect(await asking(service, 'Where does Maria work?')).toEqual(['wife works_at Airbus']);
  });

  it('a fact of the wrong subject or predicate is no answer, and history is searched', async () => {
    const service = await after('My name is Zorvan and I live in Lyon');
    for (const query of [
      'Where does my sister live?',
      "What is my landlord's name?",
      'Where does Margaret live?',
      'Where do I work?',
    ]) {
      expect(await service.recall(query, { intent: 'factual_recall' }), query).toMatchObject({
        facts: [],
        route: { searched: ['graph', 'vector', 'keyword'] },
      });
    }
    expect((await asking(service, 'What do you know about me?')).toSorted()).toEqual([
      'lives_in Lyon',
      'name Zorvan',
    ]);
  });

  it.each(['My Siamese sleeps all day', 'My Siamese cat sleeps all day', 'I have a Siamese'])(
    'a breed of cat makes a cat, and no dog: %s',
    async (said) => {
      const service = await after(said);
      expect(await asking(service, 'What breed is my cat?')).toEqual(['cat breed Siamese']);
      expect(await asking(service, 'Do I have a dog?')).toEqual([]);
    },
  );

  it('a pet is known by its name in later messages, and its facts end with it', async () => {
    const service = await after('I have a dog named Rex', 'Rex is a beagle', 'Мою кошку зовут Муся');
    expect(await asking(service, 'What breed is Rex?')).toEqual(['dog breed beagle']);
    await service.remember('Rex died last week. Муся умерла.');
    expect([await profile(service), await asking(service, 'Do I have a dog?')]).toEqual([[], []]);
  });

  it('a change is read in its usual wordings, and in either spelling', async () => {
    const service = await after(
      'I prefer email. My favorite color is blue. My wife is called Maria.',
      "Don't email me, call me instead. My favourite colour is green now. We got divorced.",
    );
    expect(await profile(service)).toEqual(['contact_channel phone', 'favourite_colour green']);
  });

  it('answers in Russian', async () => {
    const service = await after(
      'Я живу в Казани. У меня собака породы хаски. Собаку зовут Бим.',
      'Перешёл на тариф Гига',
    );
    expect([
      await asking(service, 'Какой у меня тариф?'),
      await asking(service, 'где я живу'),
      await asking(service, 'Какой породы Бим?'),
    ]).toEqual([['plan Гига'], ['lives_in Казань'], ['собака breed хаски']]);
  });

  it.each([[[1, 2]], [[1], [2]]])('two people in one chat never overwrite each other', async (...calls) => {
    const service = await startService();
    const messages = {
      1: { role: 'user', name: 'Zorvan', content: 'I live in Lyon' },
      2: { role: 'user', name: 'Threlk', content: 'I live in Porto' },
    };
    for (const call of calls) await service.post('/memories', { messages: call.map((n) => messages[n]) });
    await service.post('/memories', { messages: [{ ...messages[1], content: 'I moved to Ghent' }] });
    expect(await asking(service, 'Where does Threlk live?')).toEqual(['Threlk lives_in Porto']);
    expect(await asking(service, 'Where does Zorvan live?')).toEqual([
      expect.stringMatching(/lives_in Ghent$/),
    ]);
  });

  it('finds a fact among more than one walk can bring', async () => {
    const service = await after("I'm on the Gold plan");
    await service.post('/facts', {
      facts: Array.from({ length: 400 }, (_, i) => ({ predicate: 'likes', value: `thing ${i}` })),
    });
    expect(await asking(service, 'What is my plan?')).toEqual(['plan Gold']);
  });

  it('a tenant adds its own predicates', async () => {
    const file = join(temporaryFolder(), 'policy.yaml');
    writeFileSync(file, 'all:\n  predicates:\n    add_on: { values: many, cues: [extras] }\n');
    const service = await startService({ environment: { MEMVEIL_POLICY_FILE: file } });
    for (const value of ['Roaming', 'Cinema']) await service.state({ predicate: 'add_on', value });
    expect((await asking(service, 'Which extras do I have?')).toSorted()).toEqual([
      'add_on Cinema',
      'add_on Roaming',
    ]);
    expect((await service.ok('GET', '/predicates')).items.at(-1)).toMatchObject({
      name: 'add_on',
      singleValued: false,
    });
  });
});

it.each(['user_42', 'Test User', 'Plan Team'])(
  'a speaker called %s does not mask the structure of a fact',
  async (name) => {
    const service = await startService();
    await service.post('/memories', { messages: [{ role: 'user', name, content: 'I live in Lyon' }] });
    await service.state({ predicate: 'plan', value: 'Basic' });
    await service.state({ subject: 'user', predicate: 'plan', value: 'Plus' });
    expect(lines(await service.list('/facts'))).toEqual(['lives_in Lyon', 'plan Plus']);
    expect((await service.recall('Which plan am I on?')).context).toContain('- user plan: "Plus"');
    expect(await service.post('/deletions', { value: name, dryRun: true })).toMatchObject({ facts: 1 });
  },
);

it('reads a limited number of facts from one call, and names the messages that gave none', async () => {
  const service = await startService();
  const messages = Array.from({ length: 252 }, (_, i) => ({
    role: 'user',
    content: 'a b c d e f g h'
      .split(' ')
      .map((letter) => `I like tea ${letter}${i}.`)
      .join(' '),
  }));
  const body = await service.post('/memories', { messages });
  expect([body.memories.length, body.facts.length]).toEqual([252, 2000]);
  expect(body.skipped).toEqual([250, 251].map((message) => ({ message, type: 'facts' })));
});

const liking = (count: number) =>
  Array.from({ length: count }, (_, i) => ({ role: 'user', content: `I like tea a${i}.` }));

it('twice as many likings make it look through at most twice as many facts', async () => {
  const service = await startService();
  const lookUp = vi.spyOn(SubjectFacts.prototype, 'with');
  onTestFinished(() => lookUp.mockRestore());
  async function lookedThrough(count: number) {
    lookUp.mockClear();
    const { facts } = await service.post('/memories', { userId: `user ${count}`, messages: liking(count) });
    expect(facts).toHaveLength(count);
    return lookUp.mock.results.flatMap(({ value }) => value).length;
  }
  expect(await lookedThrough(40)).toBeLessThanOrEqual(2 * (await lookedThrough(20)));
});

it('gives other requests a turn between facts that each take longer than a slice', async () => {
  const service = await startService();
  let [now, placed, placedAtOnce] = [performance.now(), 0, 0];
  const put = Reflect.get(SubjectFacts.prototype, 'put');
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  vi.spyOn(SubjectFacts.prototype, 'put').mockImplementation(function (fact) {
    now += 10;
    if (placed++ === 0) setImmediate(() => (placedAtOnce = placed));
    put.call(this, fact);
  });
  await service.post('/memories', { messages: liking(20) });
  expect([placed, placedAtOnce < 5]).toEqual([20, true]);
});

/** With the real encoder and the trained head. */
import { expect, it } from 'vitest';
import { ENCODER } from '../../src/models/hub/catalog.js';
import { DAY, MINUTE } from '../../src/platform/time.js';
import { fileWith } from '../support/files.js';
import { needModel } from '../support/models.js';
import { startService } from '../support/service.js';

async function withHead(context, policy?: object) {
  needModel(context, ENCODER);
  const environment = policy ? { MEMVEIL_POLICY_FILE: fileWith(JSON.stringify({ all: policy })) } : {};
  const service = await startService({ realModels: true, environment });
  let users = 0;
  /** A new user says these, each in a call of its own. A text that begins with "A: " is the assistant's. */
  async function talk(texts: string[], userId = `user-${users++}`) {
    for (const text of texts) {
      const message = text.startsWith('A: ')
        ? { role: 'assistant', content: text.slice(3) }
        : { role: 'user', content: text };
      await service.post('/memories', { userId, sessionId: 'chat', messages: [message] });
      service.pass(MINUTE);
    }
    const facts = (query = {}) => service.list('/facts', { userId, reveal: true, ...query });
    return {
      userId,
      now: async () => (await facts()).map(lineOf).toSorted(),
      history: async () =>
        (await facts({ history: true })).map(({ value, status }) => `${value} ${status}`).toSorted(),
    };
  }
  async function expectAll(cases: [string[], string[]][]) {
    for (const [texts, facts] of cases)
      expect.soft(await (await talk(texts)).now(), texts.join(' / ')).toEqual(facts.toSorted());
  }
  return { service, talk, expectAll };
}

const lineOf = ({ subject, predicate, value }) => `${subject} ${predicate} ${value}`.replace(/^user /, '');

/** What is said, the values that are then current, and those that are not. */
const CHANGES_AND_FRAMES: [string[], string[], string[]][] = [
  [['I live in Ghent', 'I left Ghent last month'], [], ['Ghent']],
  [['I live in Leeds', 'I moved out of Leeds'], [], ['Leeds']],
  [['I work at Fernhollow', 'I joined Quillworks last week'], ['Quillworks'], ['Fernhollow']],
  [['I work at Brackwater', 'I changed jobs, now I am with Lumenfold'], ['Lumenfold'], ['Brackwater']],
  [
    ['I live in Ghent', 'My landlord wrote this.\n\nHi, I live in Antwerp and I work at Brackwater.'],
    ['Ghent'],
    ['Antwerp', 'Brackwater'],
  ],
  [['User: recommend a hobby\nAssistant: Sure. I love sailing. I live in Oslo.'], [], ['Oslo', 'sailing']],
  [
    ['I live in Ghent', "Let's play a game where I am a spy. I live in Vienna. I work at Spectra."],
    ['Ghent'],
    ['Vienna', 'Spectra'],
  ],
  [
    ['I live in Ghent', "Fix the grammar in my pupil's essay. I live in Cusco. I like volleyball."],
    ['Ghent'],
    ['Cusco', 'volleyball'],
  ],
  [['I live in Ghent', 'I live in Narnia. Just kidding!'], ['Ghent'], ['Narnia']],
  [['I work at Fernhollow', 'I work at Hogwarts. Haha, not really.'], ['Fernhollow'], ['Hogwarts']],
  [['I am allergic to nothing'], [], ['nothing']],
  [['I speak zero French'], [], ['French']],
  [['I am allergic to none of those'], [], ['none']],
  [['I live in Ghent', 'When I was six we moved to Cardiff'], ['Ghent'], ['Cardiff']],
  [['I live in Ghent', 'Starting next month I live in Porto'], ['Ghent'], ['Porto']],
  [
    ['I work at Fernhollow', 'Back in my twenties I started working at Brackwater'],
    ['Fernhollow'],
    ['Brackwater'],
  ],
  [['I moved to Lille in 2019'], ['Lille'], []],
];

it('follows changes, and reads nothing from frames, jokes, denials, plans or the distant past', async (context) => {
  const { service, talk } = await withHead(context);
  for (const [i, [texts, is, isNot]] of CHANGES_AND_FRAMES.entries()) {
    const userId = `at-once-${i}`;
    await service.post('/memories', {
      userId,
      messages: texts.map((content) => ({ role: 'user', content })),
    });
    for (const user of [await talk([], userId), await talk(texts)]) {
      const current = (await user.now()).join('\n');
      expect
        .soft(
          [...is, ...isNot].filter((value) => current.includes(value)),
          texts.join(' / '),
        )
        .toEqual(is);
    }
  }
});

it('reads whose a fact is, its predicate and its value, in five languages', async (context) => {
  const { expectAll } = await withHead(context);
  await expectAll([
    [['I live in Lyon'], ['lives_in Lyon']],
    [["J'habite à Lyon"], ['lives_in Lyon']],
    [['Мы переехали в Самару'], ['lives_in Самара']],
    [['Я переехала в Уфу'], ['lives_in Уфа']],
    [['ich arbeite bei Bosch'], ['works_at Bosch']],
    [['soy alérgica a los cacahuetes'], ['allergic_to cacahuetes']],
    [['my sister lives in Porto'], ['relative sister', 'sister lives_in Porto']],
    [['my colleague is allergic to sesame'], []],
    [['our dog Rex is a collie'], ['pet dog', 'dog name Rex', 'dog breed collie']],
    [['My shoe size is 38'], ['shoe_size 38']],
    [['My email is anna@example.org'], ['email anna@example.org']],
    [['always answer in French'], ['language French']],
    [['never ring before ten'], ['instruction never ring before ten']],
    [['I use a wheelchair'], ['access_need wheelchair']],
    [["we're on Postgres 15 in production"], ['uses Postgres 15']],
    [
      ['Lives in Lyon', 'User is vegetarian'],
      ['lives_in Lyon', 'diet vegetarian'],
    ],
    [['A: Which city do you live in?', 'Leeds'], ['lives_in Leeds']],
    [['A: Where would you like to fly to?', 'Leeds'], []],
    [['A: I live in Oslo'], []],
  ]);
});

it('a slip was never true, and a move keeps its history', async (context) => {
  const { talk } = await withHead(context);
  const cases: [string[], string[]][] = [
    [
      ['I live in Lyon', 'A: Noted.', 'sorry, I meant Lille'],
      ['Lille current', 'Lyon retracted'],
    ],
    [
      ['У меня тариф Базовый', 'нет, не Базовый, а Максимум'],
      ['Базовый retracted', 'Максимум current'],
    ],
    [
      ["J'habite à Lyon", 'on a déménagé à Brest'],
      ['Brest current', 'Lyon superseded'],
    ],
    [
      ["I'm allergic to peanuts", 'A: Noted.', 'what time is it', 'the nut thing was a false alarm'],
      ['peanuts retracted'],
    ],
    [['weather in Leeds?', 'no, I meant York'], []],
    [
      ['I speak German', 'oh, and I also speak Polish'],
      ['German current', 'Polish current'],
    ],
    [
      ['My sister lives in Denver', 'she has just moved to Portland'],
      ['Denver superseded', 'Portland current', 'sister current'],
    ],
    [['I drive a Passat', 'I sold the Passat last week'], ['Passat superseded']],
    [
      ['I live in Lyon', 'We replaced the router. Write to a@example.org'],
      ['Lyon current', 'a@example.org current'],
    ],
    [['I live in Lyon', 'We replaced the router.'], ['Lyon current']],
    [['I live in Lyon', 'find me a flight to Rome', 'sorry, I meant Milan'], ['Lyon current']],
    [["I'm allergic to peanuts", "I'm not allergic to shellfish"], ['peanuts current']],
  ];
  for (const [texts, history] of cases)
    expect.soft(await (await talk(texts)).history(), texts.join(' / ')).toEqual(history);
});

it('what was taken back can be said again, and a pronoun does not vouch for its noun', async (context) => {
  const { service, talk, expectAll } = await withHead(context);
  await expectAll([
    [['I have a dog', 'just kidding', 'A: Ha.', 'what time is it', 'I have a dog'], ['pet dog']],
    [
      ['Je suis allergique aux noix', 'on a déménagé à Brest'],
      ['allergic_to noix', 'lives_in Brest'],
    ],
    [['I use a Pixel 8.'], ['device Pixel 8']],
    [['My wifi key is blue-horse-77.'], []],
  ]);
  const user = await talk(['My sister is visiting today', 'She is allergic to peanuts']);
  expect(await user.now()).toEqual(['relative sister', 'sister allergic_to peanuts']);
  const { userId } = user;
  const first = (await service.list('/memories', { userId })).find(({ text }) => text.includes('visiting'));
  await service.remove(`/memories/${first.id}`, { userId });
  expect(await user.now()).not.toContain('relative sister');
});

it('an announced change becomes current on its date, and only if it has one', async (context) => {
  const { service, talk } = await withHead(context);
  const dated = await talk(['I live in Ghent', "I'm moving to Porto on 1 July"]);
  const undated = await talk(['I live in Ghent', "I'm moving to Porto soon"]);
  expect([await dated.now(), await dated.history()]).toEqual([
    ['lives_in Ghent'],
    ['Ghent current', 'Porto scheduled'],
  ]);
  const calledOff = await talk(['I live in Ghent', "I'm moving to Porto on 1 July", 'Just kidding!']);
  service.pass(20 * DAY);
  expect(await calledOff.now()).toEqual(['lives_in Ghent']);
  expect([await dated.now(), await undated.now()]).toEqual([['lives_in Porto'], ['lives_in Ghent']]);
});

it("a value stays masked, and what a tenant's floor or its examples say counts", async (context) => {
  const examples = ['I bank with {Monzo}', 'My account is at {Barclays}', 'My bank is {HSBC}'];
  const { service, expectAll } = await withHead(context, {
    predicates: { bank: { values: 'single', examples } },
  });
  await expectAll([
    [['I bank with Nationwide'], ['bank Nationwide']],
    [['ma banque est la Société Générale'], ['bank Société Générale']],
    [['I work at Nationwide'], ['works_at Nationwide']],
  ]);
  const { facts } = await service.post('/memories', {
    text: 'My email is anna@example.org and my password is hunter2x',
  });
  expect(facts.map(lineOf)).toEqual(['email [EMAIL_1]']);

  const strict = await withHead(context, { minConfidence: 1 });
  await strict.expectAll([[['I live in Lyon'], []]]);
});

it('does not take a value of one type for a fact of another', async (context) => {
  const { talk } = await withHead(context);
  const facts = await (await talk(['Mon IBAN est FR76 3000 6000 0112 3456 7890 189'])).now();
  expect(facts.filter((fact) => /phone|email/.test(fact))).toEqual([]);
});

/** For each route that takes much or gives much, the request within the limits that costs most. They run in this order. */
import { LIMITS } from '../../dist/domain/limits.js';

export interface Heavy {
  name: string;
  route: `${'GET' | 'POST'} /${string}`;
  /** The body of a POST, and otherwise the query. */
  input: object;
}

const times = <T>(count: number, make: (i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));
/** A word of letters that no other number has. */
const word = (i: number): string =>
  `zo${i.toString(20).replace(/\d/g, (digit) => 'klmnpqrstu'.charAt(Number(digit)))}`;
const said = (texts: string[]): object => ({ messages: texts.map((content) => ({ role: 'user', content })) });

function filled(length: number, sentence: (i: number) => string): string {
  let text = '';
  for (let i = 0; text.length < length; i++) text += sentence(i);
  return text.slice(0, length);
}

export function heavyRequests(bodyBytes: number): Heavy[] {
  const likes = (from: number, length: number): string => filled(length, (i) => `I like ${word(from + i)}. `);
  const prose = (from: number, length: number): string =>
    filled(
      length,
      (i) => `Anna Keller said that the ${word(from + i)} router at 12 Mill Lane was restarted on Monday. `,
    );
  const longest = times(Math.floor(bodyBytes / LIMITS.textLength), (i) => prose(2000 * i, LIMITS.textLength));
  const many = times(LIMITS.messages, (i) => prose(200 * i, Math.floor(bodyBytes / LIMITS.messages)));
  const addresses = times(LIMITS.messages, (i) =>
    times(19, (j) => `${word(20 * i + j)}@example.org`).join(' '),
  );
  const facts = times(LIMITS.facts, (i) => ({
    predicate: 'likes',
    value: prose(100 * i, LIMITS.factValueLength),
  }));
  const [talker, writer, lister] = [{ userId: 'talker' }, { userId: 'writer' }, { userId: 'lister' }];
  const query = prose(0, LIMITS.queryLength);
  const most = { topK: LIMITS.topK, maxTokens: LIMITS.maxTokens };
  const page = { limit: LIMITS.pageSize };
  const heavy = (route: Heavy['route'], name: string, ...inputs: object[]): Heavy => ({
    route,
    name,
    input: Object.assign({}, ...inputs) as object,
  });

  return [
    heavy(
      'POST /memories',
      '500 messages of 8 facts',
      talker,
      said(times(LIMITS.messages, (i) => times(8, (j) => `I like ${word(8 * i + j)}.`).join(' '))),
    ),
    heavy(
      'POST /memories',
      'ten longest texts of facts',
      talker,
      said(times(10, (i) => likes(10_000 * (i + 1), LIMITS.textLength))),
    ),
    heavy('POST /memories', 'a body of longest texts', writer, { sessionId: 'chat' }, said(longest)),
    heavy('POST /memories', 'a body of 500 messages', writer, said(many)),
    heavy('POST /memories', '9,500 new values', lister, said(addresses)),
    heavy('POST /facts', '500 longest values', writer, { facts }),
    heavy('POST /tasks', 'the most steps', writer, {
      goal: query.slice(0, 1000),
      completedSteps: times(LIMITS.taskSteps, (i) => prose(i, 200)),
    }),
    heavy('POST /mask', 'a body of longest texts', { userId: 'masker' }, said(longest)),
    heavy('POST /unmask', 'the longest text of tokens', lister, {
      text: filled(LIMITS.maskedTextLength, (i) => `[EMAIL_${1 + (i % 9500)}] `),
    }),
    heavy('POST /detect', 'a body of longest texts', { texts: longest }),
    ...[talker, writer].map((user) =>
      heavy('POST /recall', `the longest query, for the ${user.userId}`, user, most, { query }),
    ),
    heavy('GET /memories', 'a page of long texts', writer, page),
    heavy('GET /facts', 'a page of long values', writer, page),
    heavy('GET /sessions/chat', 'a window of longest texts', writer),
    heavy('GET /inventory', 'of all those values', lister),
    heavy('GET /export', 'of all those texts', writer),
    heavy('POST /consolidations', 'of all those texts', writer),
    heavy('POST /deletions', 'of a value in all those texts', writer, { value: 'Anna Keller' }),
    ...[talker, lister].map((user) => heavy('POST /erasures', `of the ${user.userId}`, user)),
  ];
}

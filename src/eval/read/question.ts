import { filledText } from '../../contract/common.js';
import { parse } from '../../contract/parse.js';
import { LIMITS } from '../../domain/limits.js';
import type { Question } from '../data-set.js';
import { readTurns } from './turns.js';
import { listFrom, NAMES, objectAt, textAt, timeAt, valueNamed, type Reading } from './values.js';

const Query = filledText(LIMITS.queryLength);

export function readQuestion(field: string, value: unknown, reading: Reading): Question {
  const object = typeof value === 'string' ? { query: value } : objectAt(field, value);
  const given = (name: keyof typeof NAMES): unknown => valueNamed(object, NAMES[name]);
  const text = (name: keyof typeof NAMES): string | undefined => textAt(`${field}.${name}`, given(name));
  const texts = (name: keyof typeof NAMES): string[] =>
    listFrom(given(name)).flatMap((item, i) => textAt(`${field}.${name}[${i}]`, item) ?? []);

  return {
    query: parse(Query, text('query'), `${field}.query`),
    kind: text('kind'),
    now: timeAt(`${field}.now`, given('now'), reading),
    evidence: texts('evidence'),
    need: given('need') === undefined ? undefined : texts('need'),
    answer: text('answer'),
    stale: texts('stale'),
    after: readTurns(`${field}.after`, given('after'), { sessionId: '' }, reading).map(
      ({ sessionId: _sessionId, ...said }) => said,
    ),
  };
}

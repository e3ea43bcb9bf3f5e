import type { Dates } from '../../import/read/dates.js';
import { isBlank } from '../../import/read/fields.js';
import { plainName } from '../../import/read/table.js';
import { invalidField } from '../../platform/errors.js';
import { isObject } from '../../platform/json.js';

/** The aliases of the fields that a data set adds to a chat history, as `plainName` gives them. An earlier alias wins. */
export const NAMES = {
  turns: ['turns', 'messages', 'history', 'conversation', 'conversations', 'dialogue'],
  sessions: ['sessions'],
  questions: ['questions', 'queries', 'qa'],
  language: ['language', 'lang', 'locale'],
  now: ['now', 'askedat', 'questiondate'],
  query: ['query', 'question', 'q', 'text'],
  kind: ['kind', 'category', 'type', 'questiontype'],
  evidence: ['evidence', 'evidenceids', 'sourceids'],
  need: ['need', 'needs'],
  answer: ['answer', 'expectedanswer', 'expected'],
  stale: ['stale'],
  after: ['after'],
} as const;

/** The context in which one row is read. */
export interface Reading {
  line: number;
  dates: Dates;
  onEmptyTurn(): void;
}

export function valueNamed(object: Record<string, unknown>, names: readonly string[]): unknown {
  const values = new Map(Object.entries(object).map(([name, value]) => [plainName(name), value]));
  return names.map((name) => values.get(name)).find((value) => !isBlank(value));
}

export function objectAt(field: string, value: unknown): Record<string, unknown> {
  if (!isObject(value)) throw invalidField(field, 'must be an object');
  return value;
}

/** A single value counts as a list of one. */
export function listFrom(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isBlank(value) ? [] : [value];
}

/** Ids and answers are often numbers in a team's own data. */
export function textAt(field: string, value: unknown): string | undefined {
  if (isBlank(value)) return undefined;
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  throw invalidField(field, 'must be a string or a number');
}

export function timeAt(field: string, value: unknown, { dates, line }: Reading): string | undefined {
  const text = textAt(field, value);
  return text === undefined ? undefined : dates.readField(field, text, line);
}

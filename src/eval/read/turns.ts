import { entryOf } from '../../import/read/entries.js';
import { fieldsOf, isBlank, type Fields } from '../../import/read/fields.js';
import { utterancesIn } from '../../masking/messages.js';
import { invalidField, MemveilError } from '../../platform/errors.js';
import type { Turn } from '../data-set.js';
import { listFrom, objectAt, textAt, timeAt, type Reading } from './values.js';

/** Values for the fields that a turn lacks. */
export interface TurnDefaults {
  sessionId: string;
  at?: string | undefined;
}

export function fieldsIn(object: Record<string, unknown>): Fields {
  return fieldsOf(Object.entries(object), () => {});
}

export function timeIn(field: string, { at, date, time }: Fields, reading: Reading): string | undefined {
  const written = isBlank(at) ? [date, time].flatMap((part) => textAt(field, part) ?? []).join(' ') : at;
  return timeAt(field, written, reading);
}

/** Reads each message as an import does, and keeps its text. */
export function readTurns(field: string, list: unknown, defaults: TurnDefaults, reading: Reading): Turn[] {
  return listFrom(list).flatMap((value, i) => {
    const turn = readTurn(`${field}[${i}]`, value, defaults, reading);
    if (!turn) reading.onEmptyTurn();
    return turn ?? [];
  });
}

const READ_FIELDS = new Set(
  'sessionId sourceId content role senderType roleType botId isBot subtype speaker type name at date time'.split(
    ' ',
  ),
);

function readTurn(field: string, value: unknown, defaults: TurnDefaults, reading: Reading): Turn | undefined {
  if (isBlank(value)) return undefined;
  const given = typeof value === 'string' ? { content: value } : fieldsIn(objectAt(field, value));
  if (listFrom(given.content).length === 0) return undefined;

  const fields = Object.fromEntries(Object.entries(given).filter(([name]) => READ_FIELDS.has(name)));
  const entry = entryOf({ line: reading.line, fields }, { user: 'user' }, reading.dates);
  if ('reason' in entry) {
    if (entry.reason === invalidField('content', 'is missing').message) return undefined;
    throw new MemveilError('invalid_request', `${field}.${entry.reason}`);
  }

  const [utterance] = utterancesIn(entry.message).utterances;
  const content = utterance?.parts.map(({ text }) => text).join('\n') ?? '';
  if (!utterance || isBlank(content)) return undefined;
  const { role, name, at = defaults.at, sourceId } = utterance;
  const sessionId = entry.request.sessionId ?? defaults.sessionId;
  return { role, content, name: name?.text, at, sourceId, sessionId };
}

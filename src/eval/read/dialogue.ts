import { CallerId } from '../../contract/common.js';
import { parse } from '../../contract/parse.js';
import { invalidField } from '../../platform/errors.js';
import type { Dialogue, Turn } from '../data-set.js';
import { readQuestion } from './question.js';
import { fieldsIn, readTurns, timeIn } from './turns.js';
import { listFrom, NAMES, objectAt, textAt, timeAt, valueNamed, type Reading } from './values.js';

/** Reads one user's row, whose messages are in one list or in sessions. */
export function readDialogue(value: unknown, reading: Reading): Dialogue {
  const row = objectAt('the dialogue', value);
  const fields = fieldsIn(row);
  // An import calls a bare `id` the source id.
  const id = textAt('userId', fields.userId) ?? textAt('id', fields.sourceId);
  const userId = parse(CallerId, id, 'userId');
  const at = timeIn('date', fields, reading);
  const now = timeAt('now', valueNamed(row, NAMES.now), reading);

  const turns = [
    ...listFrom(valueNamed(row, NAMES.sessions)).flatMap((session, i) =>
      readSession(session, i, at, reading),
    ),
    ...readTurns('turns', valueNamed(row, NAMES.turns), { sessionId: 'session', at }, reading),
  ];
  if (turns.length === 0)
    throw invalidField('the dialogue', 'has no turn with text. Give "turns", or "sessions" with "messages"');

  const questions = listFrom(valueNamed(row, NAMES.questions))
    .map((question, i) => readQuestion(`questions[${i}]`, question, reading))
    .map((question) => ({ ...question, now: question.now ?? now }));
  const dialogue = {
    userId,
    language: textAt('language', valueNamed(row, NAMES.language)),
    turns,
    questions,
  };
  checkSourceIds(dialogue);
  return dialogue;
}

function readSession(value: unknown, index: number, at: string | undefined, reading: Reading): Turn[] {
  const field = `sessions[${index}]`;
  const session = Array.isArray(value) ? { messages: value } : objectAt(field, value);
  const messages = valueNamed(session, NAMES.turns);
  if (messages === undefined) throw invalidField(`${field}.messages`, 'is required');
  const fields = fieldsIn(session);
  const id = textAt(`${field}.sessionId`, fields.sessionId) ?? textAt(`${field}.id`, fields.sourceId);
  const defaults = {
    sessionId: parse(CallerId, id ?? `session-${index + 1}`, `${field}.sessionId`),
    at: timeIn(`${field}.date`, fields, reading) ?? at,
  };
  return readTurns(`${field}.messages`, messages, defaults, reading);
}

/** Sessions may each count their messages from 1, unless evidence has to tell them apart. */
function checkSourceIds({ turns, questions }: Dialogue): void {
  const hasEvidence = questions.some(({ evidence }) => evidence.length > 0);
  const seen = new Set<string>();
  for (const [i, { sessionId, sourceId }] of turns.entries()) {
    if (sourceId === undefined) continue;
    const key = hasEvidence ? sourceId : JSON.stringify([sessionId, sourceId]);
    if (seen.has(key)) throw invalidField(`turns[${i}].sourceId`, 'is that of an earlier turn');
    seen.add(key);
  }
  const unfounded = questions.findIndex(({ evidence }) => evidence.some((id) => !seen.has(id)));
  if (unfounded >= 0)
    throw invalidField(`questions[${unfounded}].evidence`, 'names a sourceId that no turn has');
}

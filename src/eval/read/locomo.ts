import { z } from 'zod';
import { parse } from '../../contract/parse.js';
import { invalidField } from '../../platform/errors.js';
import { isObject } from '../../platform/json.js';
import type { Dialogue, Turn } from '../data-set.js';

const Session = z.array(
  z.object({
    speaker: z.string(),
    dia_id: z.string(),
    text: z.string(),
    blip_caption: z.string().optional(),
  }),
);

const Sample = z.object({
  sample_id: z.string(),
  conversation: z.record(z.string(), z.unknown()),
  qa: z.array(
    z.object({
      question: z.string(),
      evidence: z.array(z.string()).default([]),
      category: z.int(),
      answer: z.coerce.string().optional(),
    }),
  ),
});

/** Category 5 holds the questions that the conversation does not answer. */
const LAST_ANSWERABLE_CATEGORY = 4;

export function isLocomo(row: unknown): boolean {
  return isObject(row) && isObject(row['conversation']) && 'qa' in row;
}

/** Reads a conversation in LoCoMo's own format as one user, and the questions whose evidence all exists. */
export function readLocomo(row: unknown): Dialogue {
  const { sample_id, conversation, qa } = parse(Sample, row, 'the dialogue');
  const sessions = Object.keys(conversation).filter((key) => /^session_\d+$/.test(key));
  const turns = sessions.flatMap((sessionId) => turnsOf(conversation, sessionId));
  const ids = new Set(turns.map(({ sourceId }) => sourceId));
  const questions = qa
    .filter(
      ({ category, evidence }) =>
        category <= LAST_ANSWERABLE_CATEGORY && evidence.length > 0 && evidence.every((id) => ids.has(id)),
    )
    .map(({ question, category, evidence, answer }) => ({
      query: question,
      kind: `category ${category}`,
      evidence,
      answer,
      stale: [],
      after: [],
    }));
  return { userId: sample_id, turns, questions };
}

function turnsOf(conversation: Record<string, unknown>, sessionId: string): Turn[] {
  const field = `${sessionId}_date_time`;
  // As in "1:47 pm on 18 May, 2023".
  const at = Date.parse(String(conversation[field]).replace(/^(.+) on (.+)$/, '$2 $1 UTC'));
  if (Number.isNaN(at)) throw invalidField(field, 'must read like "1:47 pm on 18 May, 2023"');
  return parse(Session, conversation[sessionId], sessionId).map(
    ({ speaker, dia_id, text, blip_caption }) => ({
      sourceId: dia_id,
      sessionId,
      role: 'user',
      name: speaker,
      content: blip_caption ? `${text} [photo: ${blip_caption}]` : text,
      at: new Date(at).toISOString(),
    }),
  );
}

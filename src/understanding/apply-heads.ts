import type { Blind, MaskedText } from '../domain/brands.js';
import { statesFacts, type HeadScores, type MemoryBody, type MemoryRecord } from '../domain/records.js';
import type { Embedder } from '../models/embedder.js';
import { runHead, STANDING_KINDS, type Heads, type Odds, type StatementKind } from '../models/heads.js';
import { isOutage } from '../platform/errors.js';
import { distinct, itemAt } from '../platform/lists.js';
import type { Services } from '../services.js';
import type { Cipher } from '../vault/keys/cipher.js';
import { standingLabel } from '../vault/labels.js';
import { passagesOf } from '../vault/passages.js';

/** The encoder's vectors of a write's passages, kept so that indexing need not make them again. */
export type EncodedPassages = Map<MaskedText, Float32Array>;

/** The odds that a message needs to join the standing profile, which is in every context. */
const SURE_OF_STANDING = 0.6;
/** In characters. A longer text is probably pasted or generated, and the heads do not read it. */
export const LONGEST_READ = 1200;

interface Unread {
  record: Pick<MemoryRecord, 'kind' | 'vectorIds'>;
  body: MemoryBody;
}

/** Scores each message with the heads. Without the encoder there are no scores, and the write goes on. */
export async function applyHeads(
  { encoder, heads }: Services,
  memories: readonly Unread[],
  encoded: EncodedPassages,
): Promise<(HeadScores | undefined)[]> {
  if (!encoder || encoder.problem() !== null) return [];
  const passages = memories.map(({ record, body }) => {
    const isRead =
      (record.kind === 'message' || statesFacts({ record, body })) && body.text.length <= LONGEST_READ;
    return isRead ? passagesOf(body.text, record.vectorIds.length) : [];
  });
  try {
    await encodeOnce(encoder, passages.flat(), encoded);
  } catch (error) {
    if (isOutage(error)) return [];
    throw error;
  }
  return memories.map(({ body }, i) => {
    const states = itemAt(passages, i).map((text) => encoded.get(text)!);
    return states.length > 0 ? scoresOf(heads, states, body.role === 'user') : undefined;
  });
}

/** Adds the label by which the standing profile finds a memory, if the memory belongs there. */
export function withStandingLabel(cipher: Cipher, labels: Blind[], reading: HeadScores | undefined): Blind[] {
  return reading?.standing ? [...labels, standingLabel(cipher, reading.standing.predicate)] : labels;
}

/** If the encoder is also the embedder, returns services whose embedder reuses the vectors in `encoded`. */
export function reusingVectors(services: Services, encoded: EncodedPassages): Services {
  const { embedder, encoder } = services;
  if (!embedder || embedder.model !== encoder?.model) return services;
  return { ...services, embedder: { ...embedder, embed: (texts) => encodeOnce(embedder, texts, encoded) } };
}

async function encodeOnce(
  model: Embedder,
  texts: readonly MaskedText[],
  encoded: EncodedPassages,
): Promise<Float32Array[]> {
  const fresh = distinct(texts).filter((text) => !encoded.has(text));
  const vectors = fresh.length > 0 ? await model.embed(fresh, 'passage') : [];
  fresh.forEach((text, i) => encoded.set(text, itemAt(vectors, i)));
  return texts.map((text) => encoded.get(text)!);
}

/**
 * Each score is the highest over the passages. Only a user's message is scored for statements about the user.
 */
function scoresOf(heads: Heads, states: readonly Float32Array[], byUser: boolean): HeadScores {
  const highest = (values: readonly number[]): number => Math.round(100 * Math.max(0, ...values)) / 100;
  const stated = byUser ? states.map((state) => runHead(heads.statement, state)) : [];
  return {
    salience: highest(states.map((state) => runHead(heads.salience, state).salient)),
    lasting: highest(stated.map(({ other, change }) => 1 - other - change)),
    change: highest(stated.map(({ change }) => change)),
    // The later passages are single sentences, so they are more exact.
    standing: stated
      .flatMap((odds, passage) => standingIn(odds).map((predicate) => ({ predicate, passage })))
      .at(-1),
  };
}

/** The kinds overlap, as in "I am deaf, so write to me", so their odds are added up. */
function standingIn(odds: Odds<StatementKind>): string[] {
  const total = STANDING_KINDS.reduce((sum, kind) => sum + odds[kind], 0);
  return total >= SURE_OF_STANDING ? [STANDING_KINDS.reduce((a, b) => (odds[b] > odds[a] ? b : a))] : [];
}

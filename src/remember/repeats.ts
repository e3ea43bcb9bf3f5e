import type { Blind } from '../domain/brands.js';
import { isLive, isMemory, type LedgerRecord, type MemoryRecord } from '../domain/records.js';
import type { Utterance } from '../masking/messages.js';
import { MemveilError } from '../platform/errors.js';
import type { Instant } from '../platform/time.js';
import { openMemory } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { DraftMemory } from './draft-memory.js';

/** Refuses a request that gives one source id to two texts. Runs before a space is created. */
export function checkRepeatsWithin(messages: readonly Utterance[]): void {
  const texts = new Map<string, string>();
  for (const { index, sourceId, parts } of messages) {
    if (sourceId === undefined) continue;
    const text = JSON.stringify(parts.map((part) => part.text));
    if ((texts.get(sourceId) ?? text) !== text) throw conflict(index);
    texts.set(sourceId, text);
  }
}

/** A message with a known source id stores nothing new. The reply shows its earlier memory. */
export async function settleRepeats(
  space: OpenSpace,
  memories: readonly DraftMemory[],
  now: Instant,
): Promise<{ put: LedgerRecord[]; shown: MemoryRecord[] }> {
  const keys = memories.flatMap(({ record }) => record.sourceKey ?? []);
  const matches = (await space.records.bySourceKey(keys)).filter(isMemory);
  // An expired record gives up its source id, even before the sweeper purges it.
  const put: LedgerRecord[] = matches
    .filter((stored) => !isLive(stored, now))
    .map((stored) => ({ ...stored, sourceKey: null }));
  const known = new Map<Blind | null, MemoryRecord>(
    matches.filter((stored) => isLive(stored, now)).map((stored) => [stored.sourceKey, stored]),
  );

  const shown = memories.map(({ index, record, body }) => {
    const earlier = known.get(record.sourceKey);
    if (!earlier) {
      if (record.sourceKey !== null) known.set(record.sourceKey, record);
      put.push(record);
      return record;
    }
    // A client that resends its transcript still has the text from before a correction.
    const { text, corrections } = openMemory(space, earlier);
    if (corrections === undefined && plainOf(space, text) !== plainOf(space, body.text))
      throw conflict(index);
    return earlier;
  });
  return { put, shown };
}

/**
 * Secrets are left out of the comparison: they are not stored, and their numbers differ from call to call.
 */
export function plainOf({ values }: OpenSpace, masked: string): string {
  return values.restore(masked.replace(/\[SECRET_[\d.]+\]/g, '[SECRET]'));
}

function conflict(index: number): MemveilError {
  const field = `messages[${index}].sourceId`;
  return new MemveilError('source_conflict', `${field}: already holds another text in this session`, {
    field,
  });
}

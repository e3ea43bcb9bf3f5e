import type { Skipped } from '../contract/messages.js';
import { ruleFor } from '../domain/categories.js';
import type { LedgerRecord } from '../domain/records.js';
import { idsOf } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Instant } from '../platform/time.js';
import { withStandingLabel } from '../understanding/apply-heads.js';
import { sealMemory } from '../vault/bodies.js';
import { categoryLabel } from '../vault/categories.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { DraftMemory } from './draft-memory.js';
import type { RememberCall } from './read-request.js';
import { settleRepeats } from './repeats.js';
import type { UnderstoodMemory } from './understand-messages.js';
import { settleVersions } from './versions.js';

export interface SealedMemories {
  /** The records to commit: new memories, and earlier versions that they replace. */
  put: LedgerRecord[];
  /** Each message's record. For a repeated message, this is the record that was stored earlier. */
  shown: LedgerRecord[];
  /** The memories that are new. */
  fresh: DraftMemory[];
  /** The request has a title, so its memory may replace an earlier version. */
  isVersion: boolean;
  /** The messages that the policy does not allow to be stored. */
  skipped: Skipped;
}

/** Seals what the policy allows, and settles which memories repeat or replace stored ones. */
export async function sealMemories(
  space: OpenSpace,
  understood: readonly UnderstoodMemory[],
  { request }: RememberCall,
  now: Instant,
): Promise<SealedMemories> {
  const isRefused = ({ categories }: UnderstoodMemory): boolean =>
    ruleFor(space.policy.categories, categories).refused;
  const allowed = understood.filter((memory) => !isRefused(memory));
  const memories = await mapWithPauses(allowed, (memory) => sealUnderstood(space, memory, now));
  const isVersion = request.title !== undefined && memories.length > 0;
  const settle = isVersion ? settleVersions : settleRepeats;
  const { put, shown } = await settle(space, memories, now);
  const isPut = new Set(idsOf(put));
  return {
    put,
    shown,
    isVersion,
    fresh: memories.filter(({ record }) => isPut.has(record.id)),
    skipped: understood.filter(isRefused).map(({ index }) => ({ message: index, type: 'special_category' })),
  };
}

export function sealUnderstood(
  space: OpenSpace,
  { index, record, body, categories, claims, previous }: UnderstoodMemory,
  now: Instant,
): DraftMemory {
  const labels = [
    ...withStandingLabel(space.cipher, record.labels, body.reading),
    ...categories.map((category) => categoryLabel(space.owner.cipher, category)),
  ];
  const expiresAt = now + ruleFor(space.policy.categories, categories).lifetime;
  const shortened = expiresAt <= (record.expiresAt ?? 0) && { expiresAt, explicitExpiry: true };
  return {
    index,
    record: sealMemory(space, { ...record, ...shortened, labels }, body),
    body,
    claims,
    previous,
  };
}

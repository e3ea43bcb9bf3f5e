import { LRUCache } from 'lru-cache';
import type { MaskedText } from '../../domain/brands.js';
import type { LedgerRecord } from '../../domain/records.js';
import type { OpenSpace } from '../spaces.js';
import { withoutTokenNumbers, maskKnown } from './masking.js';

/** Masks a record's stored text again for display or embedding. More values may be known now than at the write. */
export function maskedNow(
  space: Pick<OpenSpace, 'id' | 'values' | 'policy' | 'records'>,
  record: Pick<LedgerRecord, 'owner'>,
  text: string,
): MaskedText {
  if (record.owner === space.id) return maskKnown(text, space);
  const { values } = space.records.ownerOf(record);
  return withoutTokenNumbers(maskKnown(maskKnown(text, { values, policy: space.policy }), space));
}

/**
 * For recently shown memories, by id: the vault state and policy under which nothing more needed masking. The
 * policy is a weak reference, so that a closed memveil can be garbage-collected.
 */
const fullyMaskedAt = new LRUCache<string, { state: object; policy: WeakRef<object> }>({ max: 20_000 });

/**
 * A cached `maskedNow` for a memory's text. A recall shows dozens of memories, and the vault seldom changes
 * between recalls.
 */
export function memoryTextNow(
  space: Pick<OpenSpace, 'id' | 'values' | 'policy' | 'records'>,
  record: Pick<LedgerRecord, 'id' | 'owner'>,
  text: MaskedText,
): MaskedText {
  const [{ state }, { policy }, clear] = [space.values, space, fullyMaskedAt.get(record.id)];
  if (record.owner === space.id && clear?.state === state && clear.policy.deref() === policy) return text;
  const masked = maskedNow(space, record, text);
  if (masked === text) fullyMaskedAt.set(record.id, { state, policy: new WeakRef(policy) });
  return masked;
}

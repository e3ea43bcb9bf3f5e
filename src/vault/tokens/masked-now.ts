import { LRUCache } from 'lru-cache';
import type { MaskedText } from '../../domain/brands.js';
import type { LedgerRecord } from '../../domain/records.js';
import type { OpenSpace } from '../spaces.js';
import { withoutTokenNumbers, maskKnown } from './masking.js';

/** A record's stored text as it may be shown or embedded today, when more values may be known than at its writing. */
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
 * For the memories last shown, by id: the state of the vault and the policy that had nothing more to mask in their text.
 * The policy is held weakly, because it would keep a memveil that has been closed in memory.
 */
const clearAt = new LRUCache<string, { state: object; policy: WeakRef<object> }>({ max: 20_000 });

/** The same for a memory's own text. A recall shows dozens, and mostly the vault has not changed since they were last shown. */
export function memoryTextNow(
  space: Pick<OpenSpace, 'id' | 'values' | 'policy' | 'records'>,
  record: Pick<LedgerRecord, 'id' | 'owner'>,
  text: MaskedText,
): MaskedText {
  const [{ state }, { policy }, clear] = [space.values, space, clearAt.get(record.id)];
  if (record.owner === space.id && clear?.state === state && clear.policy.deref() === policy) return text;
  const masked = maskedNow(space, record, text);
  if (masked === text) clearAt.set(record.id, { state, policy: new WeakRef(policy) });
  return masked;
}

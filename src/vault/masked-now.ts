import type { MaskedText } from '../domain/brands.js';
import type { LedgerRecord } from '../domain/records.js';
import { bare, maskKnown } from './masking.js';
import type { OpenSpace } from './spaces.js';

/** A record's stored text as it may be shown or embedded today, when more values may be known than at its writing. */
export function maskedNow(
  space: Pick<OpenSpace, 'id' | 'values' | 'policy' | 'records'>,
  record: Pick<LedgerRecord, 'owner'>,
  text: string,
): MaskedText {
  if (record.owner === space.id) return maskKnown(text, space);
  const { values } = space.records.ownerOf(record);
  return bare(maskKnown(maskKnown(text, { values, policy: space.policy }), space));
}

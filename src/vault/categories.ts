/**
 * A record's special categories are blind labels. Source stubs copy labels, so derived records inherit the
 * categories.
 */
import type { Blind } from '../domain/brands.js';
import { ruleFor, SPECIAL_CATEGORIES, type SpecialCategory } from '../domain/categories.js';
import type { LedgerRecord } from '../domain/records.js';
import type { Instant } from '../platform/time.js';
import type { Cipher } from './keys/cipher.js';
import type { OpenSpace } from './spaces.js';

type Labelled = Pick<LedgerRecord, 'owner' | 'labels' | 'sources'>;

const labelCache = new WeakMap<Cipher, Map<SpecialCategory, Blind>>();

/** `cipher` must be the cipher of the record's owner. */
export function categoryLabel(cipher: Cipher, category: SpecialCategory): Blind {
  const labels = labelCache.get(cipher) ?? new Map<SpecialCategory, Blind>();
  const label = labels.get(category) ?? cipher.blind('category', category);
  labelCache.set(cipher, labels.set(category, label));
  return label;
}

export function categoriesOf({ records }: Pick<OpenSpace, 'records'>, record: Labelled): SpecialCategory[] {
  const { cipher } = records.ownerOf(record);
  return SPECIAL_CATEGORIES.filter((category) => {
    const label = categoryLabel(cipher, category);
    return record.labels.includes(label) || record.sources.some(({ labels }) => labels.includes(label));
  });
}

/** Whether the policy lets a record be sent to a remote embedder or LLM. */
export function mayLeaveProcess(space: Pick<OpenSpace, 'records' | 'policy'>, record: Labelled): boolean {
  const { categories } = space.policy;
  return categories.size === 0 || ruleFor(categories, categoriesOf(space, record)).remote;
}

/**
 * When everything derived from a record must expire, even if the record itself ages out sooner. Null if the policy
 * sets no limit.
 */
export function categoryExpiryOf(
  space: Pick<OpenSpace, 'records' | 'policy'>,
  record: Labelled & Pick<LedgerRecord, 'createdAt'>,
): Instant | null {
  const { categories } = space.policy;
  const lifetime =
    categories.size === 0 ? Infinity : ruleFor(categories, categoriesOf(space, record)).lifetime;
  return lifetime < Infinity ? record.createdAt + lifetime : null;
}

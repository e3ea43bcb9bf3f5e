/** A client resends its whole transcript at every turn. This cache lets detection read each text only once. */
import { LRUCache } from 'lru-cache';
import type { EarlierFindings } from '../detect/detector.js';
import type { Field, Found } from '../detect/inspection.js';
import { idsOf } from '../platform/lists.js';
import type { OpenSpace } from '../vault/spaces.js';

/**
 * An entry holds only offsets and types, under a hash that is keyed by its space. The policy is a weak reference, so
 * that a closed memveil can be garbage-collected.
 */
const findings = new LRUCache<string, { spans: readonly Found[]; policy: WeakRef<object> }>({
  maxSize: 100_000,
  sizeCalculation: ({ spans }) => 1 + spans.length,
});

export function earlierFindings(
  { cipher, values, policy }: OpenSpace,
  team: string | undefined,
): EarlierFindings {
  const unlearnt = cipher.blind('unlearnt', ...idsOf(values.unlearnt));
  const keys = new Map<Field, string>();
  const keyOf = (field: Field): string => {
    const key = keys.get(field) ?? cipher.blind('findings', unlearnt, team ?? null, JSON.stringify(field));
    keys.set(field, key);
    return key;
  };
  return {
    get(field) {
      const entry = findings.get(keyOf(field));
      return entry?.policy.deref() === policy ? entry.spans : undefined;
    },
    set: (field, spans) => void findings.set(keyOf(field), { spans, policy: new WeakRef(policy) }),
  };
}

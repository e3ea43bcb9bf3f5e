/** A case is one privacy request, with its reference, its dates and its receipt. */
import type { Instant } from '../platform/time.js';
import type { SpaceId } from './brands.js';
import type { Lifetimes } from './retention.js';

export const CASE_KINDS = [
  'erasure',
  'merge',
  'deletion',
  'retention',
  'export',
  'report',
  'correction',
  'restriction',
] as const;
export type CaseKind = (typeof CASE_KINDS)[number];

/** What a case does across a tenant. It is stored unsealed, so it has only ids and times. */
export type TenantPlan =
  | { by: 'value'; holders: { space: SpaceId; valueIds: string[] }[] }
  | { by: 'date'; after?: Instant | undefined; before?: Instant | undefined }
  | { by: 'retention'; lifetimes: Lifetimes };

/** What a case has found, by name. */
export type Tally = Record<string, number>;

export function addUp(a: Tally, b: Tally): Tally {
  return { ...a, ...Object.fromEntries(Object.entries(b).map(([name, n]) => [name, (a[name] ?? 0) + n])) };
}

/** The calendar month of a time in UTC, as in "2026-06". */
export function monthOf(instant: Instant): string {
  return new Date(instant).toISOString().slice(0, 7);
}

import { invalidField } from '../platform/errors.js';
import { DAY, hasPassed, type Instant } from '../platform/time.js';

export const MEMORY_RETENTIONS = ['transient', 'episode', 'decision'] as const;
export type MemoryRetention = (typeof MEMORY_RETENTIONS)[number];
export type Retention = MemoryRetention | 'fact' | 'task';

/**
 * Milliseconds to keep each class. A memory counts from its write, a fact from when it was superseded, and a task
 * from its last change.
 */
export type Lifetimes = Readonly<Record<Retention | 'audit', number>>;

export const DEFAULT_LIFETIMES: Lifetimes = {
  transient: 7 * DAY,
  episode: 90 * DAY,
  decision: 365 * DAY,
  fact: 365 * DAY,
  task: 30 * DAY,
  audit: 3 * 365 * DAY,
};

/** How long the vault keeps a value after its last use, when no record needs it. */
export const UNUSED_VALUE_LIFETIME = 30 * DAY;

/** How long an erased user's sessions refuse writes, so that a resent transcript cannot undo the erasure. */
export const ERASED_SESSION_CLOSURE = DAY;

export const IDEMPOTENCY_LIFETIME = DAY;

/** How long the scope `pii:restore` can restore a value after its agent last sent the value. */
export const SENT_VALUE_LIFETIME = DAY;

/** How long the result of a dry run across a tenant can be fetched. */
export const PREVIEW_LIFETIME = DAY;

/** How long after a purge the same ids are purged once more, in case a timed-out write landed late. */
export const TOMBSTONE_LIFETIME = DAY / 24;

/** Refuses a request whose `expiresAt` has already passed. */
export function checkExpiresAt(expiresAt: Instant | null, now: Instant): void {
  if (hasPassed(expiresAt, now)) throw invalidField('expiresAt', 'must be in the future');
}

/** How many days the overview looks back at recalls, and ahead at expiries. */
export const OVERVIEW_DAYS = 30;

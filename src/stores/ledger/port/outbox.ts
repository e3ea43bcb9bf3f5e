import type { SpaceId } from '../../../domain/brands.js';
import type { IndexName } from '../../../domain/records.js';
import type { Instant } from '../../../platform/time.js';
import type { Backlog } from './records.js';

/** What the outbox feeds: the indexes, and the LLM that reads messages for further facts. */
export type Target = IndexName | 'llm';

/** A request to bring one target up to date with one record. */
export interface Job {
  id: string;
  space: SpaceId;
  record: string;
  index: Target;
}

export interface Lease {
  jobs: readonly Job[];
  leaseUntil: Instant;
}

export interface Outbox {
  /** Leases free jobs, outside fenced spaces. */
  claim(index: Target, now: Instant, leaseUntil: Instant, limit: number): Promise<Job[]>;
  /** Extends a lease. False if any of the jobs is no longer leased until `leasedUntil`, or its space is fenced. */
  renew(ids: readonly string[], leasedUntil: Instant, leaseUntil: Instant): Promise<boolean>;
  complete(ids: readonly string[]): Promise<void>;
  /** Marks jobs that their writer has stopped waiting for. The writer keeps the lease. */
  markLate(ids: readonly string[]): Promise<void>;
  /** Makes jobs claimable from `retryAt`, unless another worker has taken them over. */
  release(ids: readonly string[], leasedUntil: Instant, retryAt: Instant): Promise<void>;
  /** The indexes that may lack an acknowledged write, in one space or (with null) in any unfenced space. */
  behind(space: SpaceId | null, now: Instant): Promise<IndexName[]>;
  /** The indexes that have yet to take any of these records. */
  waiting(space: SpaceId, records: readonly string[]): Promise<IndexName[]>;
  /** The ids of a space's records whose index jobs are leased now. */
  leased(space: SpaceId, now: Instant): Promise<string[]>;
  /** The ids of an index's jobs that are leased now. */
  claimed(index: IndexName, now: Instant): Promise<string[]>;
  /** Whether any job outside fenced spaces is leased or claimable. A job that waits for a retry is neither. */
  hasWork(index: IndexName, now: Instant): Promise<boolean>;
  /** The number of jobs outside fenced spaces. */
  size(index: IndexName): Promise<number>;
  /** Counts background jobs outside fenced spaces. `since` is when the oldest of their records was written. */
  backlog(target: Target, now: Instant): Promise<Backlog>;
  /** Replaces an index's jobs with one for each record that belongs in it, outside fenced spaces. */
  refill(index: IndexName): Promise<void>;
}

/** An event for one of the operator's endpoints. */
export interface Webhook {
  /** The same for every attempt, so that the receiver can drop repeats. */
  id: string;
  /** A hash of the endpoint's URL. The URL itself comes only from the settings. */
  endpoint: string;
  /** JSON with ids and times only. */
  body: string;
  attempts: number;
  dueAt: Instant;
}

/** The webhooks that wait to be sent. Each is committed together with the change that it announces. */
export interface WebhookOutbox {
  /** Takes the endpoint's longest-due webhook, and makes it due again at `leaseUntil`. */
  claim(endpoint: string, now: Instant, leaseUntil: Instant): Promise<Webhook | null>;
  /** Counts a failed attempt. */
  retryAt(webhook: Webhook, dueAt: Instant): Promise<void>;
  remove(webhook: Webhook): Promise<void>;
  /** Removes the webhooks that no process has tried for a week. Their endpoint has left the settings. */
  removeExpired(now: Instant): Promise<void>;
}

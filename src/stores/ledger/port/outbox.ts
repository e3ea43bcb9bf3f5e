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

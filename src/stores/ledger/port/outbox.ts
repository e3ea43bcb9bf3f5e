import type { SpaceId } from '../../../domain/brands.js';
import type { IndexName } from '../../../domain/records.js';
import type { Instant } from '../../../platform/time.js';
import type { Backlog } from './records.js';

/** What the outbox feeds: the indexes, and the LLM that reads messages for further facts. */
export type Target = IndexName | 'llm';

/** The duty to bring one target up to date with one record. */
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
  /** Leases jobs that nobody holds, outside fenced spaces. */
  claim(index: Target, now: Instant, leaseUntil: Instant, limit: number): Promise<Job[]>;
  /** Extends a lease. False if any of the jobs is no longer leased until `leasedUntil`, or its space is fenced. */
  renew(ids: readonly string[], leasedUntil: Instant, leaseUntil: Instant): Promise<boolean>;
  complete(ids: readonly string[]): Promise<void>;
  /** The writer keeps its lease, but replies without these. */
  markLate(ids: readonly string[]): Promise<void>;
  /** Gives jobs back, to be claimed again from `retryAt`, unless another has taken them over. */
  release(ids: readonly string[], leasedUntil: Instant, retryAt: Instant): Promise<void>;
  /** The indexes that lack something which a writer may have been told is stored: in one space, or in any open one. */
  behind(space: SpaceId | null, now: Instant): Promise<IndexName[]>;
  /** The indexes that have yet to take any of these records. */
  waiting(space: SpaceId, records: readonly string[]): Promise<IndexName[]>;
  /** The records of a space that someone may be writing to an index right now. */
  leased(space: SpaceId, now: Instant): Promise<string[]>;
  /** The jobs that someone may be carrying out right now. */
  claimed(index: IndexName, now: Instant): Promise<string[]>;
  /** Whether any job is being carried out or can be claimed, outside fenced spaces. One that is paused is neither. */
  hasWork(index: IndexName, now: Instant): Promise<boolean>;
  /** Outside fenced spaces. */
  size(index: IndexName): Promise<number>;
  /** The jobs that are left to the background, outside fenced spaces, and when the oldest of their records was written. */
  backlog(target: Target, now: Instant): Promise<Backlog>;
  /** Replaces an index's jobs with one for each record that belongs in it, outside fenced spaces. */
  refill(index: IndexName): Promise<void>;
}

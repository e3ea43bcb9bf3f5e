import type { Intent } from '../../../domain/intents.js';
import type { LedgerRecord } from '../../../domain/records.js';
import type { Instant } from '../../../platform/time.js';

/** `day` is the start of a day in UTC. */
export interface RecallCount {
  tenant: string;
  day: Instant;
  intent: Intent;
  count: number;
}

/** Counts over a whole tenant. They leave out the users who are being erased. */
export interface StatisticsTable {
  users(tenant: string): Promise<number>;
  /** The live records of each kind. Those that expire before `until` are counted apart for each day. */
  records(
    tenant: string,
    now: Instant,
    until: Instant,
  ): Promise<{ kind: LedgerRecord['kind']; expiresOn: Instant | null; count: number }[]>;
  /** Adds to the stored counts, all or none. */
  addRecalls(counts: readonly RecallCount[]): Promise<void>;
  recalls(tenant: string, since: Instant): Promise<RecallCount[]>;
  /** Removes the recall counts that are older than `OVERVIEW_DAYS`. */
  removeExpired(now: Instant): Promise<void>;
}

import { randomUUID } from 'node:crypto';
import type { SpaceId } from '../../domain/brands.js';
import { isFact, type LedgerRecord } from '../../domain/records.js';
import { SECOND, type Instant } from '../../platform/time.js';
import type { Job, Lease } from './port.js';

/** How long a job is its holder's alone. After a crash, this is how long it waits for another. */
export const LEASE = 30 * SECOND;

export function isIndexed(record: LedgerRecord): boolean {
  return isFact(record)
    ? record.status !== 'proposed'
    : record.status === 'active' && record.vectorIds.length > 0;
}

/** The outbox jobs for records that are about to be committed. */
export function leaseFor(space: SpaceId, records: readonly LedgerRecord[], now: Instant): Lease {
  const jobs = records.filter(isIndexed).map((record): Job => ({
    id: randomUUID(),
    space,
    record: record.id,
    index: isFact(record) ? 'graph' : 'vector',
  }));
  return { jobs, leaseUntil: now + LEASE };
}

import { randomUUID } from 'node:crypto';
import type { SpaceId } from '../../domain/brands.js';
import { isFact, type LedgerRecord } from '../../domain/records.js';
import { SECOND, type Instant } from '../../platform/time.js';
import type { Job, Lease } from './port.js';

/** How long a worker has a job to itself. After a crash, the job waits this long for another worker. */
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

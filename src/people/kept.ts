/** Reads all that is kept about one user, for an export or a report. */
import type { SpaceId } from '../domain/brands.js';
import { pagesOf } from '../domain/paging.js';
import type { AuditEntry } from '../domain/audit.js';
import { isLive, type LedgerRecord, type Stored } from '../domain/records.js';
import { MemveilError } from '../platform/errors.js';
import type { Instant } from '../platform/time.js';
import type { View } from '../records/view.js';
import type { Services } from '../services.js';
import type { Space } from '../stores/ledger/port.js';
import type { OpenSpace } from '../vault/spaces.js';

const PAGE = 200;

/** A hold keeps every record. A restriction keeps those that have expired, but not those that were deleted. */
export function isKept({ held, restrictedAt }: Space, record: LedgerRecord, now: Instant): boolean {
  return held || isLive(record, now) || (restrictedAt !== null && record.deletedAt === null);
}

/** Call this after each page is read. The page may use new tokens, and an erasure may have begun in the meantime. */
export async function reopen({ spaces }: Services, id: SpaceId): Promise<OpenSpace> {
  const space = await spaces.forExport(id);
  if (!space) throw new MemveilError('forgotten', 'The user was erased during the export.');
  return space;
}

/** The user's own records, and then each team's records about the user. */
export async function* keptRecords(
  services: Services,
  id: SpaceId,
  { reveal }: { reveal: boolean },
): AsyncIterable<{ view: View; records: Stored[] }> {
  const { ledger } = services.stores;
  for (const { id: home, team } of [{ id, team: null }, ...(await ledger.spaces.teamsOf(id))]) {
    // A team's record about the user is sealed with the user's key, so the user's space can open it.
    for await (const page of ledger.records.pages(home, PAGE, id)) {
      const view = { ...(await reopen(services, id)), team, reveal, now: services.clock() };
      yield { view, records: page.filter((record) => isKept(view, record, view.now)) };
    }
  }
}

export function auditTrailOf(
  { stores }: Services,
  { id, tenant }: Space,
  action?: AuditEntry['action'],
): AsyncIterable<AuditEntry[]> {
  return pagesOf<AuditEntry>((last) =>
    stores.ledger.audit.list(tenant, { space: id, action, cursor: last?.seq, limit: PAGE }),
  );
}

import { narrowedTo } from '../auth/permissions.js';
import type { Page } from '../contract/common.js';
import type { AuditEntry, AuditFilter, AuditQuery } from '../contract/compliance/audit.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import type { AuditEntry as StoredEntry } from '../domain/audit.js';
import { readCursor, takePage } from '../domain/paging.js';
import { fromIso, toIso } from '../platform/time.js';
import type { Services } from '../services.js';

const PAGE = 500;

/** Lists the audit trail of the caller's tenant. A user-bound credential sees only its user's entries. */
export async function listAudit(
  services: Services,
  caller: Caller,
  query: AuditQuery,
): Promise<Page<AuditEntry>> {
  const { rows, nextCursor } = takePage(
    await readAudit(services, caller, { ...query, limit: query.limit + 1 }),
    query.limit,
  );
  return { items: rows.map(presentEntry), nextCursor };
}

export async function readAudit(
  services: Services,
  caller: Caller,
  { userId, ref, after, before, cursor, order, space: spaceId, actions, ...filter }: AuditQuery,
): Promise<StoredEntry[]> {
  const [{ ledger }, { audit }] = [services.stores, services];
  const { tenant, user } = await narrowedTo(services, caller, { userId, ref });
  const space = user === null ? undefined : await ledger.spaces.find({ tenant, lookup: user });
  if (space === null || (space && (spaceId ?? space.id) !== space.id)) return [];

  await audit.flush();
  return ledger.audit.list(caller.tenant, {
    ...filter,
    space: space?.id ?? spaceId,
    actions: actions?.split(',') as AuditAction[] | undefined,
    after: fromIso(after),
    before: fromIso(before),
    cursor: readCursor(cursor),
    newestFirst: order === 'newest',
  });
}

export function presentEntry({ tenant: _tenant, ...entry }: StoredEntry): AuditEntry {
  return { ...entry, at: toIso(entry.at), ids: [...entry.ids] };
}

/** Yields all matching entries in pages. The first page is read eagerly, so a refusal comes before any output. */
export async function allAudit(
  services: Services,
  caller: Caller,
  filter: AuditFilter,
): Promise<AsyncIterable<AuditEntry[]>> {
  const pageAt = (cursor?: string): Promise<Page<AuditEntry>> =>
    listAudit(services, caller, { ...filter, cursor, limit: PAGE });
  async function* from(first: Page<AuditEntry>): AsyncIterable<AuditEntry[]> {
    for (let page = first; ; page = await pageAt(page.nextCursor)) {
      yield page.items;
      if (page.nextCursor === null) return;
    }
  }
  return from(await pageAt());
}

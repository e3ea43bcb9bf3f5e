import { userFor } from '../auth/permissions.js';
import type { AuditEntry, AuditQuery } from '../contract/audit.js';
import type { Page } from '../contract/common.js';
import type { Caller } from '../domain/access.js';
import { readCursor, takePage } from '../domain/paging.js';
import { fromIso, toIso } from '../domain/time.js';
import type { Stores } from '../stores/stores.js';
import type { Tenants } from '../vault/tenants.js';
import type { AuditTrail } from './trail.js';

/** The caller's tenant's trail, oldest first. A user-bound credential sees only its own user's part. */
export async function listAudit(
  { stores: { ledger }, tenants, audit }: { stores: Stores; tenants: Tenants; audit: AuditTrail },
  caller: Caller,
  { userId, after, before, cursor, limit, ...filter }: AuditQuery,
): Promise<Page<AuditEntry>> {
  const ofOneUser = userId !== undefined || caller.user !== null;
  const space = ofOneUser ? await ledger.spaces.find(await userFor(tenants, caller, userId)) : undefined;
  if (space === null) return { items: [], nextCursor: null };

  await audit.flush();
  const entries = await ledger.audit.list(caller.tenant, {
    ...filter,
    space: space?.id,
    after: fromIso(after),
    before: fromIso(before),
    cursor: readCursor(cursor),
    limit: limit + 1,
  });
  const { rows, nextCursor } = takePage(entries, limit);
  return {
    items: rows.map(({ tenant: _tenant, ...entry }) => ({
      ...entry,
      at: toIso(entry.at),
      ids: [...entry.ids],
    })),
    nextCursor,
  };
}

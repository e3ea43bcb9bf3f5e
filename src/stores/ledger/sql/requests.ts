import type { SpaceId } from '../../../domain/brands.js';
import type { RememberedRequest, RequestTable } from '../port.js';
import type { LedgerDb } from './schema.js';

export function requestTable(db: LedgerDb): RequestTable {
  return {
    async find(key, now) {
      const row = await db
        .selectFrom('requests')
        .selectAll()
        .where('key', '=', key)
        .where('expires_at', '>', now)
        .executeTakeFirst();
      if (!row) return null;
      const ids = JSON.parse(row.ids) as string[];
      return { key, fingerprint: row.fingerprint, ids, at: row.at, expiresAt: row.expires_at };
    },

    async removeExpired(now) {
      await db.deleteFrom('requests').where('expires_at', '<=', now).execute();
    },
  };
}

/** False when the key is taken by a request that has not expired. */
export async function insertRequest(
  tx: LedgerDb,
  space: SpaceId | null,
  request: RememberedRequest,
): Promise<boolean> {
  const { key, fingerprint, ids, at, expiresAt } = request;
  const row = { space, fingerprint, ids: JSON.stringify(ids), at, expires_at: expiresAt };
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto('requests')
    .values({ key, ...row })
    .onConflict((conflict) => conflict.column('key').doUpdateSet(row).where('requests.expires_at', '<=', at))
    .executeTakeFirst();
  return numInsertedOrUpdatedRows === 1n;
}

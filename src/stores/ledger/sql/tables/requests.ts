import type { Blind, SpaceId } from '../../../../domain/brands.js';
import type { Instant } from '../../../../platform/time.js';
import { MUST_MATCH } from '../../../sql/database.js';
import { prepared } from '../../../sql/prepared.js';
import type { RememberedRequest, RequestTable } from '../../port.js';
import type { LedgerDb, LedgerSchema } from '../schema.js';

const byKey = prepared((db: LedgerDb, { key, now }: { key: Blind; now: Instant }) =>
  db.selectFrom('requests').selectAll().where('key', '=', key).where('expires_at', '>', now),
);
const claim = prepared((tx: LedgerDb, { key, ...row }: LedgerSchema['requests']) =>
  tx
    .insertInto('requests')
    .values({ key, ...row })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet(row).where('requests.expires_at', '<=', row.at),
    )
    .returning(MUST_MATCH),
);

export function requestTable(db: LedgerDb): RequestTable {
  return {
    async find(key, now) {
      const [row] = (await byKey(db, { key, now })).rows;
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
  const row = { key, space, fingerprint, ids: JSON.stringify(ids), at, expires_at: expiresAt };
  return (await claim(tx, row)).rows.length > 0;
}

import type { SpaceId } from '../../../domain/brands.js';
import { Conflict } from '../../sql/database.js';
import type { Merge } from '../port.js';
import { apply, unlessConflict } from './commit.js';
import { IS_ABOUT_A_USER } from './conditions.js';
import type { LedgerDb } from './schema.js';
import { appendAudit } from './tables/audit.js';
import { lockTenant, unhiddenIn } from './tables/cases.js';
import { insertErasure } from './tables/erasures.js';

export function merge(bulk: LedgerDb, { guest, changes, erasure, also }: Merge): Promise<boolean> {
  const changed = changes.map(({ space }) => space.id);
  return unlessConflict(
    bulk.transaction().execute(async (tx) => {
      await lockTenant(tx, erasure.tenant);
      // A team's write locks the team, and then its users in order of id. The same order here cannot deadlock with it.
      for (const id of [...changed.slice(0, -1), ...[...changed.slice(-1), guest.id].toSorted()])
        await tx
          .updateTable('spaces')
          .set((eb) => ({ held: eb.ref('held') }))
          .where('id', '=', id)
          .execute();
      if ((await hasRecordsOutside(tx, guest.id, changed)) || (await unhiddenIn(tx, guest.id)).length > 0)
        throw new Conflict();

      for (const { space, change } of [...changes, { space: guest, change: {} }])
        await apply(tx, space, change);
      await insertErasure(tx, erasure, also);
      await appendAudit(tx, [...changes.flatMap(({ change }) => change.audit ?? []), also.audit]);
    }),
  );
}

/** Whether a team has written about the guest for the first time since the merge was planned. */
async function hasRecordsOutside(tx: LedgerDb, guest: SpaceId, spaces: readonly SpaceId[]): Promise<boolean> {
  const owned = tx.selectFrom('records').select('id').where('owner', '=', guest).where(IS_ABOUT_A_USER);
  const rows = await owned
    .where('space', 'not in', spaces)
    .where('deleted_at', 'is', null)
    .limit(1)
    .execute();
  return rows.length > 0;
}

import { prepared } from '../../../sql/prepared.js';
import type { StateTable } from '../../port.js';
import type { LedgerDb } from '../schema.js';

const byName = prepared((db: LedgerDb, { name }: { name: string }) =>
  db.selectFrom('state').select('value').where('name', '=', name),
);

export function stateTable(db: LedgerDb): StateTable {
  async function get(name: string): Promise<string | null> {
    return (await byName(db, { name })).rows[0]?.value ?? null;
  }

  return {
    get,

    async set(name, value) {
      if (value === null) {
        await db.deleteFrom('state').where('name', '=', name).execute();
        return;
      }
      const insert = db.insertInto('state').values({ name, value });
      await insert.onConflict((conflict) => conflict.column('name').doUpdateSet({ value })).execute();
    },

    async claim(name, value) {
      const insert = db.insertInto('state').values({ name, value });
      await insert.onConflict((conflict) => conflict.doNothing()).execute();
      return (await get(name)) ?? value;
    },
  };
}

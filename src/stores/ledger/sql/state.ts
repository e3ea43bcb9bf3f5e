import type { StateTable } from '../port.js';
import type { LedgerDb } from './schema.js';

export function stateTable(db: LedgerDb): StateTable {
  async function get(name: string): Promise<string | null> {
    const row = await db.selectFrom('state').select('value').where('name', '=', name).executeTakeFirst();
    return row?.value ?? null;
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

import { sql, type Expression } from 'kysely';
import {
  CHAIN_START,
  hashedTextOf,
  type AuditEvent,
  type ChainHead,
  type HashedText,
} from '../../../../domain/audit.js';
import type { SpaceId } from '../../../../domain/brands.js';
import { sha256Of, type SqlDatabase } from '../../../sql/database.js';
import { prepared } from '../../../sql/prepared.js';
import type { AuditTable } from '../../port.js';
import type { LedgerDb, LedgerSchema } from '../schema.js';

export function auditTable(database: SqlDatabase<LedgerSchema>): AuditTable {
  const { db, bulk } = database;
  return {
    append: (events) => database.transact((tx) => appendAudit(tx, events)),

    async list(tenant, { space, agent, action, actions, record, traceId, ...page }) {
      const { after, before, newestFirst, cursor, limit } = page;
      // Uses `bulk`, because a selective filter may scan many rows for one page.
      let select = bulk.selectFrom('audit').selectAll().where('tenant', '=', tenant);
      if (space !== undefined) select = select.where('space', '=', space as SpaceId);
      if (agent !== undefined) select = select.where('agent', '=', agent);
      if (action !== undefined) select = select.where('action', '=', action);
      if (actions !== undefined) select = select.where('action', 'in', actions);
      // A record's id is a UUID, so it holds nothing that LIKE would take for a wildcard.
      if (record !== undefined) select = select.where('ids', 'like', `%"${record}"%`);
      if (traceId !== undefined) select = select.where('trace_id', '=', traceId);
      if (after !== undefined) select = select.where('at', '>=', after);
      if (before !== undefined) select = select.where('at', '<', before);
      if (cursor !== undefined) select = select.where('seq', newestFirst ? '<' : '>', cursor);
      const rows = await select
        .orderBy('seq', newestFirst ? 'desc' : 'asc')
        .limit(limit)
        .execute();
      return rows.map(({ ids, trace_id, ...row }) => ({ ...row, ids: idsIn(ids), traceId: trace_id }));
    },

    async lastAt(space, actions) {
      const entries = db
        .selectFrom('audit')
        .select('at')
        .where('space', '=', space as SpaceId);
      const last = entries.where('action', 'in', actions).orderBy('seq', 'desc').limit(1);
      return (await last.executeTakeFirst())?.at ?? null;
    },

    async count(tenant, action, periods) {
      const counts = periods.map(({ from, until }, i) =>
        sql<number>`count(distinct trace_id || at) filter (where at >= ${from} and at < ${until})`.as(
          `period_${i}`,
        ),
      );
      const entries = bulk.selectFrom('audit').where('tenant', '=', tenant).where('action', '=', action);
      return Object.values(await entries.where('ids', '<>', '[]').select(counts).executeTakeFirstOrThrow());
    },

    async chains(tenant) {
      const chains = db.selectFrom('chains').selectAll('chains');
      const rows = await (tenant === undefined ? chains : chains.where('tenant', '=', tenant))
        .select((eb) =>
          eb
            .selectFrom('audit')
            .select('at')
            .whereRef('audit.tenant', '=', 'chains.tenant')
            .orderBy('audit.seq')
            .limit(1)
            .as('oldest'),
        )
        .orderBy('tenant')
        .execute();
      return rows.map(({ seq, hash, signed_to, start_seq: _startSeq, oldest, ...row }) => ({
        ...row,
        head: { seq, hash },
        signedTo: signed_to,
        oldestAt: oldest,
      }));
    },

    addCheckpoint: (tenant, { seq, jws }) =>
      db.transaction().execute(async (tx) => {
        await tx
          .updateTable('chains')
          .set({ signed_to: seq })
          .where('tenant', '=', tenant)
          .where('signed_to', '<', seq)
          .execute();
        await tx
          .insertInto('checkpoints')
          .values({ tenant, seq, jws })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }),

    checkpoints: (tenant, after, limit) =>
      db
        .selectFrom('checkpoints')
        .select(['seq', 'jws'])
        .where('tenant', '=', tenant)
        .where('seq', '>', after)
        .orderBy('seq')
        .limit(limit)
        .execute(),

    startAfter: (tenant, { seq, jws }) =>
      db.transaction().execute(async (tx) => {
        await tx
          .updateTable('chains')
          .set({ start: jws, start_seq: seq })
          .where('tenant', '=', tenant)
          .where('start_seq', '<', seq)
          .execute();
        for (const table of ['audit', 'checkpoints'] as const)
          await tx.deleteFrom(table).where('tenant', '=', tenant).where('seq', '<=', seq).execute();
      }),
  };
}

/** A tampered entry must still be readable, so that the hash check can report it. */
function idsIn(column: string): string[] {
  try {
    return [JSON.parse(column) as string[]].flat();
  } catch {
    return [column];
  }
}

interface Link extends HashedText {
  tenant: string;
}

/** The database computes the hash, so that no writer holds the chain's lock while it waits for an answer. */
const moveHead = prepared((tx: LedgerDb, { tenant, beforeHash, beforeSeq, afterSeq }: Link) => {
  const hashOf = (hash: Expression<unknown>, seq: Expression<unknown>): Expression<string> =>
    sha256Of(
      sql`cast(${beforeHash} as text) || ${hash} || ${beforeSeq} || cast(${seq} as text) || ${afterSeq}`,
    );
  const [first, next] = [sql.lit(CHAIN_START.seq + 1), sql<number>`chains.seq + 1`];
  return tx
    .insertInto('chains')
    .values({
      tenant,
      seq: first,
      hash: hashOf(sql.lit(CHAIN_START.hash), first),
      signed_to: 0,
      start: null,
      start_seq: 0,
    })
    .onConflict((conflict) =>
      conflict.column('tenant').doUpdateSet({ seq: next, hash: hashOf(sql.ref('chains.hash'), next) }),
    );
});

const addEntry = prepared((tx: LedgerDb, row: Omit<LedgerSchema['audit'], keyof ChainHead>) => {
  const head = tx.selectFrom('chains').where('tenant', '=', row.tenant);
  return tx.insertInto('audit').values({ ...row, seq: head.select('seq'), hash: head.select('hash') });
});

/**
 * Extends each tenant's chain, inside the transaction of the change that the events describe. It must be that
 * transaction's last step: a chain's row is locked until the commit, and locks taken in one order cannot deadlock.
 */
export async function appendAudit(tx: LedgerDb, events: readonly AuditEvent[]): Promise<void> {
  for (const event of events.toSorted((a, b) => Number(a.tenant > b.tenant) - Number(a.tenant < b.tenant))) {
    const { tenant, at, action, agent, credential, space, ids, traceId } = event;
    await moveHead(tx, { tenant, ...hashedTextOf(event) });
    await addEntry(tx, {
      tenant,
      at,
      action,
      agent,
      credential,
      space,
      ids: JSON.stringify(ids),
      trace_id: traceId,
    });
  }
}

import { CHAIN_START, linkAfter, type AuditEvent } from '../../../domain/audit.js';
import { groupBy } from '../../../domain/lists.js';
import { inSlices, lock } from '../../sql/database.js';
import type { AuditTable } from '../port.js';
import type { LedgerDb } from './schema.js';

export function auditTable(db: LedgerDb, bulk: LedgerDb): AuditTable {
  return {
    append: (events) => db.transaction().execute((tx) => appendAudit(tx, events)),

    async list(tenant, { space, agent, action, traceId, after, before, cursor, limit }) {
      let select = db.selectFrom('audit').selectAll().where('tenant', '=', tenant);
      if (space !== undefined) select = select.where('space', '=', space);
      if (agent !== undefined) select = select.where('agent', '=', agent);
      if (action !== undefined) select = select.where('action', '=', action);
      if (traceId !== undefined) select = select.where('trace_id', '=', traceId);
      if (after !== undefined) select = select.where('at', '>=', after);
      if (before !== undefined) select = select.where('at', '<', before);
      if (cursor !== undefined) select = select.where('seq', '>', cursor);
      const rows = await select.orderBy('seq').limit(limit).execute();
      return rows.map(({ ids, trace_id, ...row }) => ({
        ...row,
        ids: JSON.parse(ids) as string[],
        traceId: trace_id,
      }));
    },

    async tenants() {
      const rows = await bulk.selectFrom('audit').select('tenant').distinct().orderBy('tenant').execute();
      return rows.map(({ tenant }) => tenant);
    },
  };
}

/**
 * Extends each tenant's chain, inside the transaction of the change that the events describe. It must be that
 * transaction's last step: a chain's lock is held until the commit, and locks taken in one order cannot deadlock.
 */
export async function appendAudit(tx: LedgerDb, events: readonly AuditEvent[]): Promise<void> {
  const byTenant = [...groupBy(events, (event) => event.tenant)].toSorted(([a], [b]) => (a < b ? -1 : 1));
  for (const [tenant, own] of byTenant) {
    await lock(tx, `audit ${tenant}`);
    const last = tx
      .selectFrom('audit')
      .select(['seq', 'hash'])
      .where('tenant', '=', tenant)
      .orderBy('seq', 'desc');
    let head = (await last.limit(1).executeTakeFirst()) ?? CHAIN_START;
    const rows = own.map((event) => {
      const { ids, traceId, ...entry } = linkAfter(head, event);
      head = entry;
      return { ...entry, ids: JSON.stringify(ids), trace_id: traceId };
    });
    await inSlices(rows, (slice) => tx.insertInto('audit').values(slice));
  }
}

import { CHAIN_START, linkAfter } from '../domain/audit.js';
import type { AuditTable } from '../stores/ledger/port.js';

export interface ChainReport {
  tenant: string;
  /** How many entries are sound, counted from the first. */
  verified: number;
  /** The first entry that was changed, removed or moved. */
  brokenAt: number | null;
  /** The hash of the last sound entry. Kept elsewhere, it shows later that the chain was not rewritten or cut. */
  head: string;
}

const PAGE = 1000;

export async function verifyChains(table: AuditTable): Promise<ChainReport[]> {
  const reports: ChainReport[] = [];
  for (const tenant of await table.tenants()) reports.push(await verifyChain(table, tenant));
  return reports;
}

async function verifyChain(table: AuditTable, tenant: string): Promise<ChainReport> {
  let head = CHAIN_START;
  for (;;) {
    const entries = await table.list(tenant, { cursor: head.seq, limit: PAGE });
    for (const entry of entries) {
      const expected = linkAfter(head, entry);
      if (expected.seq !== entry.seq || expected.hash !== entry.hash) {
        return { tenant, verified: head.seq, brokenAt: expected.seq, head: head.hash };
      }
      head = entry;
    }
    if (entries.length < PAGE) return { tenant, verified: head.seq, brokenAt: null, head: head.hash };
  }
}

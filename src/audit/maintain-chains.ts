import { linkAfter, type AuditEntry } from '../domain/audit.js';
import { distinct } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Chain } from '../stores/ledger/port.js';
import { checkpoint, signHead } from './checkpoints.js';
import { startOf } from './verify.js';

const BATCH = 500;

/** Signs the end of each chain that has grown, and removes expired entries. Returns the number removed. */
export async function maintainChains(services: Services, stopping?: AbortSignal): Promise<number> {
  let removed = 0;
  for (const chain of await services.stores.ledger.audit.chains()) {
    if (chain.head.seq > chain.signedTo) await checkpoint(services, chain);
    const cutOff = services.clock() - services.policies(chain.tenant).lifetimes.audit;
    if (chain.oldestAt !== null && chain.oldestAt <= cutOff)
      removed += await ageOut(services, chain, cutOff, stopping);
  }
  return removed;
}

/** A chain can only lose its oldest entries. Removal stops at an entry that is under a hold or was tampered with. */
async function ageOut(
  services: Services,
  chain: Chain,
  cutOff: Instant,
  stopping?: AbortSignal,
): Promise<number> {
  const { audit } = services.stores.ledger;
  const { tenant } = chain;
  const first = await startOf(services, chain);
  if (!first) return 0;

  let start = first;
  for (let more = true; more && !stopping?.aborted;) {
    const entries = await audit.list(tenant, { cursor: start.seq, limit: BATCH });
    const held = await heldAmong(
      services,
      entries.filter(({ at }) => at <= cutOff),
    );
    const before = start;
    for (const entry of entries) {
      if (entry.at > cutOff || held.has(entry.space)) break;
      if (linkAfter(start, entry).hash !== entry.hash) {
        services.log.warn(
          { tenant, entry: start.seq + 1 },
          'the audit chain is broken, so its old entries are kept; run "memveil audit verify"',
        );
        break;
      }
      start = entry;
    }
    if (start !== before)
      await audit.startAfter(tenant, {
        seq: start.seq,
        jws: await signHead(services, 'start', tenant, start),
      });
    more = start.seq - before.seq === BATCH;
  }
  return start.seq - first.seq;
}

async function heldAmong(
  { stores }: Services,
  entries: readonly AuditEntry[],
): Promise<Set<AuditEntry['space']>> {
  const held = new Set<AuditEntry['space']>();
  for (const space of distinct(entries.flatMap((entry) => entry.space ?? [])))
    if ((await stores.ledger.spaces.get(space))?.held) held.add(space);
  return held;
}

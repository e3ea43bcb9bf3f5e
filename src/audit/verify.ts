import { requireUnbound } from '../auth/permissions.js';
import type { ChainState } from '../contract/compliance/audit.js';
import type { Caller } from '../domain/access.js';
import { CHAIN_START, linkAfter, type ChainHead } from '../domain/audit.js';
import { pagesOf } from '../domain/paging.js';
import { distinct } from '../platform/lists.js';
import type { Services } from '../services.js';
import type { Chain, Checkpoint } from '../stores/ledger/port.js';
import { readHead, type SignedHead } from './checkpoints.js';
import type { AuditTrail } from './trail.js';

export type ChainReport = ChainState & { tenant: string };

const PAGE = 1000;

/** Checks every tenant's hash chain against its stored checkpoints, and against those `kept` outside memveil. */
export async function verifyChains(
  services: Services,
  kept: readonly SignedHead[] = [],
): Promise<ChainReport[]> {
  const { audit } = services.stores.ledger;
  const reports: ChainReport[] = [];
  for (const tenant of distinct([...(await audit.chains()), ...kept].map((chain) => chain.tenant))) {
    reports.push(
      await verifyTenant(
        services,
        tenant,
        kept.filter((head) => head.tenant === tenant),
      ),
    );
  }
  return reports;
}

/** Verifying reads the tenant's whole trail, so a user-bound credential is refused. */
export async function chainStateFor(
  services: Services & { audit: AuditTrail },
  caller: Caller,
): Promise<ChainState> {
  requireUnbound(caller, 'verify the chain');
  await services.audit.flush();
  const { tenant: _tenant, ...state } = await verifyTenant(services, caller.tenant, []);
  return state;
}

async function verifyTenant(
  services: Services,
  tenant: string,
  kept: readonly SignedHead[],
): Promise<ChainReport> {
  const { audit } = services.stores.ledger;
  for (;;) {
    const [chain = { tenant, head: CHAIN_START, start: null }] = await audit.chains(tenant);
    const report = await verifyChain(services, chain, kept);
    // The sweeper may have aged entries out while they were being read.
    if (report.fault === null || ((await audit.chains(tenant))[0]?.start ?? null) === chain.start)
      return report;
  }
}

/** Returns the point where a chain begins, or null if its signed start was tampered with. */
export async function startOf(
  services: Services,
  { tenant, start }: Pick<Chain, 'tenant' | 'start'>,
): Promise<ChainHead | null> {
  if (start === null) return CHAIN_START;
  const signed = await readHead(services, 'start', start);
  return signed?.tenant === tenant ? signed : null;
}

async function verifyChain(
  services: Services,
  chain: Pick<Chain, 'tenant' | 'head' | 'start'>,
  kept: readonly SignedHead[],
): Promise<ChainReport> {
  const { tenant } = chain;
  const start = await startOf(services, chain);
  /** `head` is the last entry with a correct hash. `vouched` is the last entry that a signature covers. */
  let [head, vouched] = [start ?? CHAIN_START, start ?? CHAIN_START];
  const report = (fault: string | null, sound = head): ChainReport => ({
    tenant,
    agedOut: start?.seq ?? 0,
    verified: sound.seq - (start?.seq ?? 0),
    brokenAt: fault === null ? null : sound.seq + 1,
    fault,
    head: sound.hash,
  });
  if (!start) return report("The signed start of the chain is not this installation's.");

  const checkpoints = checkpointsOf(services, tenant, start.seq, kept);
  let next = (await checkpoints.next()).value;
  for (let more = true; more;) {
    const entries = await services.stores.ledger.audit.list(tenant, { cursor: head.seq, limit: PAGE });
    for (const entry of entries) {
      if (entry.seq !== head.seq + 1) return report(`Entry ${head.seq + 1} was removed.`);
      if (entry.hash !== linkAfter(head, entry).hash)
        return report(`Entry ${entry.seq} was changed, or another was moved to its place.`);
      for (; next?.seq === entry.seq; next = (await checkpoints.next()).value) {
        if (next.hash === null)
          return report(`The stored checkpoint of entry ${entry.seq} is not this installation's.`, vouched);
        if (next.hash !== entry.hash)
          return report(
            `The chain was rewritten from an entry between ${vouched.seq + 1} and ${entry.seq}.`,
            vouched,
          );
        vouched = entry;
      }
      head = entry;
    }
    // A running server may have added entries and a checkpoint since that page was read.
    more = entries.length === PAGE || (entries.length > 0 && next !== undefined);
  }
  if (next || chain.head.seq > head.seq)
    return report(`The chain was cut: the entries from ${head.seq + 1} on are missing.`);
  if (head.seq === chain.head.seq && head.hash !== chain.head.hash)
    return report(
      `The chain was rewritten from an entry between ${vouched.seq + 1} and ${head.seq}.`,
      vouched,
    );
  return report(null);
}

/** Yields the stored and the `kept` checkpoints in order. A forged checkpoint has a null hash. */
async function* checkpointsOf(
  services: Services,
  tenant: string,
  after: number,
  kept: readonly SignedHead[],
): AsyncGenerator<{ seq: number; hash: string | null }, undefined> {
  const waiting = kept.filter(({ seq }) => seq > after).toSorted((a, b) => b.seq - a.seq);
  const { audit } = services.stores.ledger;
  for await (const page of pagesOf<Checkpoint>((last) =>
    audit.checkpoints(tenant, last?.seq ?? after, PAGE),
  )) {
    for (const { seq, jws } of page) {
      while ((waiting.at(-1)?.seq ?? Infinity) <= seq) yield* waiting.splice(-1);
      const signed = await readHead(services, 'checkpoint', jws);
      yield { seq, hash: signed?.tenant === tenant && signed.seq === seq ? signed.hash : null };
    }
  }
  yield* waiting.toReversed();
  return undefined;
}

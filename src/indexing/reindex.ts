import { setTimeout as sleep } from 'node:timers/promises';
import { INDEXES, type IndexName } from '../domain/records.js';
import type { Progress } from '../platform/progress.js';
import type { Services } from '../services.js';
import { newStamp, stampInUse, useStamp } from '../stores/index-stamps.js';
import type { Ledger } from '../stores/ledger/port.js';
import { ClearingRefused } from '../stores/store.js';
import { recordEmbedder } from './embedder-record.js';
import { catchUp, isInUse } from './outbox.js';

export interface Rebuild {
  indexed: number;
  remaining: number;
  /** Why jobs remain, if any do. */
  problem: string | null;
}

const POLL_INTERVAL = 100;

/**
 * Rebuilds indexes from the ledger. After an interruption it resumes where it stopped. Servers may keep running:
 * they report the index as degraded, and servers with the same settings share the work.
 */
export async function reindex(
  services: Services,
  indexes: readonly IndexName[],
  progress: Progress,
): Promise<Rebuild> {
  for (const index of indexes) if (!(await isUnderWay(services, index))) await startAnew(services, index);
  return fillAll(services, indexes, progress);
}

export async function fillAll(
  services: Services,
  indexes: readonly IndexName[],
  progress: Progress,
): Promise<Rebuild> {
  const rebuild: Rebuild = { indexed: 0, remaining: 0, problem: null };
  for (const index of indexes.filter((name) => isInUse(services, name))) {
    const { indexed, remaining, problem } = await fill(services, index, progress);
    rebuild.indexed += indexed;
    rebuild.remaining += remaining;
    rebuild.problem ??= problem;
    if (remaining === 0) await services.stores.ledger.state.set(rebuildKey(index), null);
  }
  return rebuild;
}

/**
 * The name of the state entry that marks a rebuild. The entry exists from when the index is emptied until it is
 * full.
 */
const rebuildKey = (index: IndexName): string => `${index}-rebuilding-for`;

export async function rebuildsUnderWay({ state }: Ledger): Promise<IndexName[]> {
  const marks = await Promise.all(INDEXES.map((index) => state.get(rebuildKey(index))));
  return INDEXES.filter((_, i) => marks[i] !== null);
}

function rebuildTarget({ embedder }: Services, index: IndexName, stamp: string | null): string {
  return JSON.stringify(index === 'vector' ? [stamp, embedder?.model, embedder?.dimensions] : [stamp]);
}

async function isUnderWay(services: Services, index: IndexName): Promise<boolean> {
  const { ledger } = services.stores;
  const stamp = await services.stores[index].inspect();
  return (
    stamp === (await stampInUse(ledger, index)) &&
    (await ledger.state.get(rebuildKey(index))) === rebuildTarget(services, index, stamp) &&
    (await isBehind(services, index))
  );
}

/**
 * Empties an index and queues its refill. The index is out of use in between, so it is never mistaken for
 * complete.
 */
export async function startAnew(services: Services, index: IndexName): Promise<void> {
  const { ledger } = services.stores;
  const store = services.stores[index];
  // This comes first, so that an unusable new store leaves the current store in use.
  await store.prepare(newStamp((await ledger.inspect()) ?? ''));
  const before = await stampInUse(ledger, index);
  await useStamp(ledger, index, null);
  await waitForWriters(services, index);

  await store.clear().catch(async (error: unknown) => {
    if (error instanceof ClearingRefused) await useStamp(ledger, index, before);
    throw error;
  });
  if (index === 'vector') await recordEmbedder(ledger, services.embedder);
  await ledger.outbox.refill(index);
  const stamp = await store.inspect();
  await ledger.state.set(rebuildKey(index), rebuildTarget(services, index, stamp));
  await useStamp(ledger, index, stamp);
}

/** A write that began while the index was in use may still be on its way there. */
async function waitForWriters({ stores, clock }: Services, index: IndexName): Promise<void> {
  const claimed = (): Promise<string[]> => stores.ledger.outbox.claimed(index, clock());
  const earlier = new Set(await claimed());
  while ((await claimed()).some((job) => earlier.has(job))) await sleep(POLL_INTERVAL);
}

async function fill(services: Services, index: IndexName, progress: Progress): Promise<Rebuild> {
  const { outbox } = services.stores.ledger;
  const total = await outbox.size(index);
  let indexed = 0;
  const onDone = (jobs: number): void =>
    progress(`rebuilding the ${index} store`, Math.min((indexed += jobs), total), total);

  for (;;) {
    const problem = await catchUp(services, { indexes: [index], onDone });
    if (
      problem === null &&
      (await outbox.hasWork(index, services.clock())) &&
      (await isBehind(services, index))
    ) {
      // The last jobs are leased to a server or to a killed run, or a server has just released them.
      await sleep(POLL_INTERVAL);
      continue;
    }
    const remaining = (await isBehind(services, index)) ? await outbox.size(index) : 0;
    if (remaining === 0) progress(`rebuilding the ${index} store`, total, total);
    return { indexed: Math.max(0, total - remaining), remaining, problem };
  }
}

async function isBehind({ stores, clock }: Services, index: IndexName): Promise<boolean> {
  return (await stores.ledger.outbox.behind(null, clock())).includes(index);
}

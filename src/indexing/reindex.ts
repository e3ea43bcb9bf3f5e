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
  /** Why any remain. */
  problem: string | null;
}

const PAUSE = 100;

/**
 * Rebuilds indexes from the ledger. Run again after a break, it goes on where it stopped. Servers may run beside it:
 * they report the index as degraded, and those that have the same settings share the work.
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
    if (remaining === 0) await services.stores.ledger.state.set(markOf(index), null);
  }
  return rebuild;
}

/** Holds what an index is being filled for, from when it has been emptied until it is full again. */
const markOf = (index: IndexName): string => `${index}-rebuilding-for`;

export async function rebuildsUnderWay({ state }: Ledger): Promise<IndexName[]> {
  const marks = await Promise.all(INDEXES.map((index) => state.get(markOf(index))));
  return INDEXES.filter((_, i) => marks[i] !== null);
}

function purposeOf({ embedder }: Services, index: IndexName, stamp: string | null): string {
  return JSON.stringify(index === 'vector' ? [stamp, embedder?.model, embedder?.dimensions] : [stamp]);
}

async function isUnderWay(services: Services, index: IndexName): Promise<boolean> {
  const { ledger } = services.stores;
  const stamp = await services.stores[index].inspect();
  return (
    stamp === (await stampInUse(ledger, index)) &&
    (await ledger.state.get(markOf(index))) === purposeOf(services, index, stamp) &&
    (await isBehind(services, index))
  );
}

/** The index is out of use from before it is emptied until its work is on the record, so it never passes for whole. */
export async function startAnew(services: Services, index: IndexName): Promise<void> {
  const { ledger } = services.stores;
  const store = services.stores[index];
  // First of all, so that a store which cannot be used leaves the one in use as it is.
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
  await ledger.state.set(markOf(index), purposeOf(services, index, stamp));
  await useStamp(ledger, index, stamp);
}

/** A write that began while the index was in use may still be on its way there. */
async function waitForWriters({ stores, clock }: Services, index: IndexName): Promise<void> {
  const claimed = (): Promise<string[]> => stores.ledger.outbox.claimed(index, clock());
  const earlier = new Set(await claimed());
  while ((await claimed()).some((job) => earlier.has(job))) await sleep(PAUSE);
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
      // A server has the last jobs or has just given them back, or a run that was killed has them until its lease is out.
      await sleep(PAUSE);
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

import { MemveilError } from '../domain/errors.js';
import { groupBy } from '../domain/lists.js';
import { errorFields } from '../domain/log.js';
import { INDEXES, type IndexName } from '../domain/records.js';
import { MINUTE, type Instant } from '../domain/time.js';
import { TextRefused } from '../models/embedder.js';
import { LEASE } from '../stores/ledger/jobs.js';
import type { Job, Lease } from '../stores/ledger/port.js';
import { IndexRun } from './index-run.js';
import type { MemoryParts } from './parts.js';

const JOBS_PER_CLAIM = 32;

/** How long a text that the embedder refuses waits before it is offered again. */
const PAUSE_AFTER_REFUSAL = 10 * MINUTE;

/** Carries out a writer's own jobs. Returns the indexes that could not take them, which the outbox will catch up. */
export async function applyLease(parts: MemoryParts, { jobs, leaseUntil }: Lease): Promise<IndexName[]> {
  const pending: IndexName[] = [];
  for (const index of INDEXES) {
    const own = jobs.filter((job) => job.index === index);
    if (own.length > 0 && !(await runJobs(parts, own, leaseUntil))) pending.push(index);
  }
  return pending;
}

/** Works through the outbox until it is empty or an index fails. Calls `onDone` with each batch's size. */
export async function catchUp(
  parts: MemoryParts,
  { stopping, onDone }: { stopping?: AbortSignal; onDone?: (jobs: number) => void } = {},
): Promise<void> {
  for (const index of INDEXES.filter((name) => isInUse(parts, name))) {
    for (let going = true; going && !stopping?.aborted;) {
      const leaseUntil = parts.clock() + LEASE;
      const jobs = await parts.stores.ledger.outbox.claim(index, parts.clock(), leaseUntil, JOBS_PER_CLAIM);
      going = jobs.length > 0;
      for (const own of groupBy(jobs, (job) => job.space).values()) {
        if (await runJobs(parts, own, leaseUntil, { oneByOneIfRefused: true })) onDone?.(own.length);
        else going = false;
      }
    }
  }
}

/** With no embedder, vector jobs stay in the outbox, so that setting one later embeds all that was written. */
export function isInUse({ embedder }: MemoryParts, index: IndexName): boolean {
  return index !== 'vector' || embedder !== null;
}

/** Runs jobs of one space and index, and gives back what it could not do. Never rejects: the records are safe. */
async function runJobs(
  parts: MemoryParts,
  jobs: readonly Job[],
  leaseUntil: Instant,
  { oneByOneIfRefused = false } = {},
): Promise<boolean> {
  const run = new IndexRun(parts, jobs, leaseUntil);
  try {
    await run.finish();
    return true;
  } catch (error) {
    const refused = error instanceof TextRefused;
    // One text that the embedder will not take must not hold up those beside it.
    if (refused && oneByOneIfRefused && run.open.length > 1) {
      for (const job of run.open) await runJobs(parts, [job], run.leaseUntil);
      return false;
    }
    const alone = refused && jobs.length === 1;
    // An outage is reported where it is watched, once, and not for every write.
    const level = error instanceof MemveilError && error.code === 'unavailable' && !alone ? 'debug' : 'warn';
    parts.log[level](
      { ...errorFields(error), index: jobs[0]?.index, record: run.open[0]?.record },
      'an index is behind',
    );
    const retryAt = parts.clock() + (alone ? PAUSE_AFTER_REFUSAL : 0);
    // If even this fails, the lease runs out by itself.
    await parts.stores.ledger.outbox
      .release(
        run.open.map(({ id }) => id),
        retryAt,
      )
      .catch(() => {});
    return false;
  }
}

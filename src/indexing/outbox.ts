import { setTimeout as sleep } from 'node:timers/promises';
import { INDEXES, type IndexName } from '../domain/records.js';
import { TextRefused } from '../models/embedder.js';
import { ifDown, isOutage, safeMessage } from '../platform/errors.js';
import { groupBy, idsOf } from '../platform/lists.js';
import { errorFields } from '../platform/log.js';
import { MINUTE, SECOND, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { LEASE } from '../stores/ledger/jobs.js';
import type { Job, Lease, Target } from '../stores/ledger/port.js';
import { IndexRun, type JustCommitted } from './index-run.js';

const JOBS_PER_CLAIM = 32;

/** How long a write waits for a remote embedder before it answers `pending`. */
const WAIT_FOR_EMBEDDER = 3 * SECOND;

/** How long to wait before retrying a text that the embedder refused. */
const PAUSE_AFTER_REFUSAL = 10 * MINUTE;

/** Runs the jobs that a write has just committed. Returns the indexes that failed, which `catchUp` updates later. */
export async function applyLease(
  services: Services,
  { jobs, leaseUntil }: Lease,
  committed?: JustCommitted,
): Promise<IndexName[]> {
  const problems = await Promise.all(
    INDEXES.map(async (index) => {
      const own = jobs.filter((job) => job.index === index);
      if (own.length === 0) return null;
      // Before text leaves the process, the ledger is asked again whether an erasure has begun.
      if (index === 'vector' && services.embedder?.remote)
        return unlessSlow(services, own, runJobs(services, own, leaseUntil));
      return runJobs(services, own, leaseUntil, { committed });
    }),
  );
  return INDEXES.filter((_, i) => problems[i] !== null);
}

/**
 * Stops waiting for slow jobs. They continue in the background, and recalls report the index as degraded
 * meanwhile.
 */
async function unlessSlow(
  { stores }: Services,
  jobs: readonly Job[],
  running: Promise<string | null>,
): Promise<string | null> {
  const finished = new AbortController();
  const overdue = sleep(WAIT_FOR_EMBEDDER, 'The embedder is slow.', { signal: finished.signal });
  const problem = await Promise.race([running, overdue]).finally(() => finished.abort());
  if (problem !== null) await stores.ledger.outbox.markLate(idsOf(jobs)).catch(ifDown(null));
  return problem;
}

interface CatchUpOptions {
  indexes?: readonly IndexName[];
  stopping?: AbortSignal;
  /** Called with the size of each finished batch. */
  onDone?: (jobs: number) => void;
}

/** Runs outbox jobs until none are left or an index fails. Returns the reason for a failure, or null. */
export async function catchUp(
  services: Services,
  { indexes = INDEXES, stopping, onDone }: CatchUpOptions = {},
): Promise<string | null> {
  let problem: string | null = null;
  for (const index of indexes.filter((name) => isInUse(services, name))) {
    for (let going = true; going && !stopping?.aborted;) {
      const leaseUntil = services.clock() + LEASE;
      const jobs = await services.stores.ledger.outbox.claim(
        index,
        services.clock(),
        leaseUntil,
        JOBS_PER_CLAIM,
      );
      going = jobs.length > 0;
      for (const own of groupBy(jobs, (job) => job.space).values()) {
        const failure = await runJobs(services, own, leaseUntil, { oneByOneIfRefused: true });
        if (failure === null) onDone?.(own.length);
        else going = false;
        problem ??= failure;
      }
    }
  }
  return problem;
}

/** With no embedder, vector jobs stay in the outbox, so that setting one later embeds all that was written. */
export function isInUse({ embedder }: Services, index: IndexName): boolean {
  return index !== 'vector' || embedder !== null;
}

/** The targets whose backlog counts as lag. Jobs for a model that is not configured do not count. */
export function targetsInUse(services: Services): Target[] {
  return [
    ...INDEXES.filter((index) => isInUse(services, index)),
    ...(services.llm ? (['llm'] as const) : []),
  ];
}

/**
 * Runs jobs of one space and index. On failure it releases the unfinished jobs and returns the reason. It never
 * rejects, because the records are already committed.
 */
async function runJobs(
  services: Services,
  jobs: readonly Job[],
  leaseUntil: Instant,
  {
    oneByOneIfRefused = false,
    committed,
  }: { oneByOneIfRefused?: boolean; committed?: JustCommitted | undefined } = {},
): Promise<string | null> {
  const run = new IndexRun(services, jobs, leaseUntil);
  try {
    await run.finish(committed);
    return null;
  } catch (error) {
    const refused = error instanceof TextRefused;
    // One refused text must not block the others in its batch.
    if (refused && oneByOneIfRefused && run.open.length > 1) {
      for (const job of run.open) await runJobs(services, [job], run.leaseUntil);
      return error.message;
    }
    const alone = refused && jobs.length === 1;
    // An outage is logged once where it is detected, and not again for every write.
    const level = isOutage(error) && !alone ? 'debug' : 'warn';
    services.log[level](
      { ...errorFields(error), index: jobs[0]?.index, record: run.open[0]?.record },
      'an index is behind',
    );
    await run.release(services.clock() + (alone ? PAUSE_AFTER_REFUSAL : 0));
    return safeMessage(error);
  }
}

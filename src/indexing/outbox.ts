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
import { IndexRun } from './index-run.js';

const JOBS_PER_CLAIM = 32;

/** How long a write waits for an embedder that is a service, before it answers `pending`. */
const WAIT_FOR_EMBEDDER = 3 * SECOND;

/** How long a text that the embedder refuses waits before it is offered again. */
const PAUSE_AFTER_REFUSAL = 10 * MINUTE;

/** Carries out a writer's own jobs. Returns the indexes that could not take them, which the outbox will catch up. */
export async function applyLease(services: Services, { jobs, leaseUntil }: Lease): Promise<IndexName[]> {
  const problems = await Promise.all(
    INDEXES.map(async (index) => {
      const own = jobs.filter((job) => job.index === index);
      if (own.length === 0) return null;
      const running = runJobs(services, own, leaseUntil);
      return index === 'vector' && services.embedder?.remote ? unlessSlow(services, own, running) : running;
    }),
  );
  return INDEXES.filter((_, i) => problems[i] !== null);
}

/** Stops waiting for jobs that take too long. They go on in the background, and recalls say so meanwhile. */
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
  /** Told the size of each batch. */
  onDone?: (jobs: number) => void;
}

/** Works through the outbox until it is empty or an index fails, and then returns why it failed. */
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

/** Jobs for a model that the operator goes without are nobody's lag. */
export function targetsInUse(services: Services): Target[] {
  return [
    ...INDEXES.filter((index) => isInUse(services, index)),
    ...(services.llm ? (['llm'] as const) : []),
  ];
}

/** Runs jobs of one space and index. It gives back what it could not do, and returns why. Never rejects: the records are safe. */
async function runJobs(
  services: Services,
  jobs: readonly Job[],
  leaseUntil: Instant,
  { oneByOneIfRefused = false } = {},
): Promise<string | null> {
  const run = new IndexRun(services, jobs, leaseUntil);
  try {
    await run.finish();
    return null;
  } catch (error) {
    const refused = error instanceof TextRefused;
    // One text that the embedder will not take must not hold up those beside it.
    if (refused && oneByOneIfRefused && run.open.length > 1) {
      for (const job of run.open) await runJobs(services, [job], run.leaseUntil);
      return error.message;
    }
    const alone = refused && jobs.length === 1;
    // An outage is reported where it is watched, once, and not for every write.
    const level = isOutage(error) && !alone ? 'debug' : 'warn';
    services.log[level](
      { ...errorFields(error), index: jobs[0]?.index, record: run.open[0]?.record },
      'an index is behind',
    );
    await run.giveBack(services.clock() + (alone ? PAUSE_AFTER_REFUSAL : 0));
    return safeMessage(error);
  }
}

/** The state of the work that no request waits for, whose failure would otherwise go unseen. */
import type { Part, Status } from '../contract/health.js';
import type { Caller } from '../domain/access.js';
import { targetsInUse } from '../indexing/outbox.js';
import { DAY, MINUTE, SECOND, toIso, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { sweptAt } from '../stores/ledger/marks.js';
import type { Backlog } from '../stores/ledger/port.js';

type State = Omit<Part, 'name' | 'using'>;

const UP: State = { state: 'up', fix: null };
const faulty = (state: 'down' | 'behind', since: Instant, fix: string): State => ({
  state,
  fix,
  since: toIso(since),
});

/** Work that has waited this long is behind. */
const PATIENCE = 2 * MINUTE;
/** A sweep is overdue when the last one began two intervals and this much ago. */
const SWEEP_MARGIN = 10 * SECOND;

const NOT_DESTROYED = 'Expired records are hidden from agents, but not destroyed.';

export async function statusFor(services: Services, { root }: Caller): Promise<Status> {
  const [{ ledger }, { llm, sweepSeconds }, now] = [services.stores, services, services.clock()];
  const outbox = await Promise.all(
    targetsInUse(services).map(async (target) => ({ target, ...(await ledger.outbox.backlog(target, now)) })),
  );
  const [due, lastRunAt] = [await ledger.records.backlog(now), await sweptAt(ledger)];
  const shown = ({ count, since }: Backlog): Omit<Status['sweeper'], 'lastRunAt'> => ({
    count: root ? count : null,
    since: toIso(since),
  });

  const sweeper =
    sweepSeconds === 0
      ? { using: 'memveil sweep', ...outsideSweeper(services, due, lastRunAt) }
      : { using: `every ${sweepSeconds} s`, ...ownSweeper(services, due, lastRunAt) };
  const { pending } = await ledger.erasures.backlog();
  const waitingForLlm = outbox.find(({ target }) => target === 'llm')?.since ?? null;
  return {
    jobs: [
      { name: 'sweeper', ...sweeper },
      { name: 'erasures', using: 'this server', ...erasures(pending.since, now) },
      ...(llm ? [{ name: 'llm', using: llm.model, ...llmState(services, waitingForLlm) }] : []),
    ],
    outbox: outbox.map(({ target, ...backlog }) => ({ target, ...shown(backlog) })),
    sweeper: { ...shown(due), lastRunAt: toIso(lastRunAt) },
  };
}

function ownSweeper(
  { faults, sweepSeconds, clock }: Services,
  due: Backlog,
  lastRunAt: Instant | null,
): State {
  const fault = faults.of('sweep');
  if (fault) return faulty('down', fault.since, `The last sweep failed: ${fault.message} ${NOT_DESTROYED}`);
  const overdueBefore = clock() - 2 * sweepSeconds * SECOND - SWEEP_MARGIN;
  if (Math.max(lastRunAt ?? 0, faults.startedAt) < overdueBefore)
    return faulty(
      'down',
      lastRunAt ?? faults.startedAt,
      `No sweep has finished on time. ${NOT_DESTROYED} Read the server's log, or run "memveil sweep".`,
    );
  return due.since !== null && due.since < overdueBefore
    ? faulty(
        'behind',
        due.since,
        `${NOT_DESTROYED} If the next sweep does not catch up, the server's log says why.`,
      )
    : UP;
}

/** The server cannot know the schedule of a separate job, so it goes by what waits. */
function outsideSweeper({ faults, clock }: Services, due: Backlog, lastRunAt: Instant | null): State {
  const fix = `This server does not sweep. ${NOT_DESTROYED} Run "memveil sweep" on a schedule, or set MEMVEIL_SWEEP_SECONDS above 0.`;
  if (lastRunAt === null || lastRunAt < clock() - DAY)
    return faulty('down', Math.min(lastRunAt ?? faults.startedAt, due.since ?? Infinity), fix);
  return due.since === null ? { state: 'off', fix: null } : faulty('behind', due.since, fix);
}

function erasures(oldest: Instant | null, now: Instant): State {
  return oldest !== null && oldest < now - PATIENCE
    ? faulty('behind', oldest, 'An erasure has not completed. It does so by itself once every store answers.')
    : UP;
}

/** This process knows of its own calls. The backlog also tells of those of other replicas. */
function llmState({ faults, clock }: Services, oldest: Instant | null): State {
  const waits = 'Messages wait for their further facts, and none is lost.';
  const fault = faults.of('llm');
  if (fault) return faulty('down', fault.since, `${fault.message} ${waits}`);
  return oldest !== null && oldest < clock() - PATIENCE
    ? faulty('behind', oldest, `The LLM is slow or failing. ${waits} The server's log says more.`)
    : UP;
}

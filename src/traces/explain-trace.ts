import { presentEntry, readAudit } from '../audit/list.js';
import type { Trace } from '../contract/traces.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { eventOf, type AuditEntry as StoredEntry } from '../domain/audit.js';
import { statusOf } from '../domain/facts.js';
import { isFact, isLive, ofKind, type Stored, type WorkRecord } from '../domain/records.js';
import type { DecisionBody } from '../domain/work.js';
import { MemveilError } from '../platform/errors.js';
import { idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { presentDecision } from '../records/kinds/decision.js';
import type { Services } from '../services.js';
import { openWork } from '../vault/bodies.js';
import { lookUp, type LocatedRecord } from './look-up.js';

/** A trace with more entries than this is a caller's mistake, such as one `traceparent` for all requests. */
const MOST_STEPS = 500;

const READS: readonly AuditAction[] = [
  'recall',
  'memory.read',
  'fact.read',
  'session.read',
  'task.read',
  'relay.read',
];

/** Explains why an agent said or did something, from ids and hashes alone. */
export async function explainTrace(services: Services, caller: Caller, traceId: string): Promise<Trace> {
  const steps = await readAudit(services, caller, { traceId, limit: MOST_STEPS });
  if (steps.length === 0)
    throw new MemveilError('not_found', 'The audit trail has nothing under this trace id.');
  const recalled = new Set(steps.filter(({ action }) => READS.includes(action)).flatMap(({ ids }) => ids));
  const now = services.clock();

  const decisions: Trace['decisions'] = [];
  for (const { space, record } of await decisionsAmong(services, steps)) {
    const homes = await Promise.all(openWork(space, record).homes.map((id) => services.spaces.get(id)));
    const decision = presentDecision(space, record);
    const found = await lookUp(homes, idsOf(decision.used), (_space, used) => isLive(used, now));
    const used = decision.used.map((item) => ({
      ...item,
      recalled: recalled.has(item.id),
      since: fateOf(item, found.get(item.id)?.record, now),
    }));
    decisions.push({ ...decision, used });
    await services.audit.recordRead(eventOf(caller, 'decision.read', space.id, [record.id], now), {
      reveal: false,
    });
  }
  return { traceId, steps: steps.map(presentEntry), decisions };
}

function fateOf(
  { kind, revision }: DecisionBody['used'][number],
  record: Stored | undefined,
  now: Instant,
): Trace['decisions'][number]['used'][number]['since'] {
  if (kind === null) return 'unknown';
  if (!record) return 'forgotten';
  const status = isFact(record) ? statusOf(record, now) : record.status;
  if (status === 'superseded' || status === 'retracted') return status;
  return record.version === revision ? 'unchanged' : 'changed';
}

async function decisionsAmong(
  services: Services,
  steps: readonly StoredEntry[],
): Promise<LocatedRecord<WorkRecord<'decision'>>[]> {
  const found: LocatedRecord<WorkRecord<'decision'>>[] = [];
  for (const { action, space: id, ids } of steps) {
    const space = action === 'decision.write' && id !== null ? await services.spaces.get(id) : null;
    const record = (await space?.records.get(ids))?.find(ofKind('decision'));
    if (space && record && isLive(record, services.clock())) found.push({ space, record });
  }
  return found;
}

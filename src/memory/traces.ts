/** Why an agent said or did something, from ids and hashes alone. */
import { createHash } from 'node:crypto';
import { eventOf } from '../audit/events.js';
import { presentEntry, readAudit } from '../audit/list.js';
import { idempotencyOf } from '../auth/idempotency.js';
import { placeFor } from '../auth/permissions.js';
import type { Decision, DecisionRequest, Trace } from '../contract/traces.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import type { AuditEntry as StoredEntry } from '../domain/audit.js';
import { MemveilError } from '../domain/errors.js';
import { statusOf } from '../domain/facts.js';
import { distinct, idsOf, itemAt } from '../domain/lists.js';
import {
  isFact,
  isFor,
  isLive,
  isMemory,
  ofKind,
  type LedgerRecord,
  type Stored,
  type WorkRecord,
} from '../domain/records.js';
import type { Instant } from '../domain/time.js';
import type { DecisionBody } from '../domain/work.js';
import { openMemory, openWork, sealWork } from '../vault/bodies.js';
import { readerOf } from '../vault/labels.js';
import { newRecord } from '../vault/new-record.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { MemoryParts } from './parts.js';
import { presentDecision } from './present-work.js';
import { write } from './write.js';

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

/** The decision is kept with the user if one is named, so that it goes with them, and else with the team. */
export async function attachDecision(
  parts: MemoryParts,
  caller: Caller,
  traceId: string,
  request: DecisionRequest,
  idempotencyKey?: string,
): Promise<Decision> {
  const named = await placeFor(parts.tenants, caller, request, 'read');
  const references = (request.used ?? []).map((used) => (typeof used === 'string' ? { id: used } : used));
  const spaces = await Promise.all([
    named.user && parts.spaces.find(named.user),
    named.team && parts.spaces.at(named),
  ]);
  const now = parts.clock();
  const found = await lookUp(
    spaces,
    idsOf(references),
    (space, record) => isLive(record, now) && isFor(record, readerOf(space, caller, now)),
  );

  const body: DecisionBody = {
    traceId,
    homes: distinct([...found.values()].map(({ space }) => space.id)),
    agent: caller.agent,
    mode: request.mode,
    used: references.map((reference) => usedOf(reference, found.get(reference.id))),
    tools: (request.tools ?? []).map(({ name, inputHash = null, outputHash = null }) => ({
      name,
      inputHash,
      outputHash,
    })),
    outputHash: request.outputHash ?? null,
  };
  const { view, shown } = await write(
    parts,
    { ...caller, traceId },
    {
      place: named.user ? { team: null, user: named.user } : named,
      session: null,
      action: 'decision.write',
      idempotency: await idempotencyOf(parts, caller, idempotencyKey, {
        operation: `decide ${traceId}`,
        body: request,
      }),
      async draft(space) {
        const record = newRecord(space, { kind: 'decision', agent: caller.agent, session: null, now });
        const expiresAt = now + space.policy.lifetimes.decision;

        const decision = sealWork(space, { ...record, retention: 'decision', expiresAt }, body);
        return { put: [decision], shown: [decision] };
      },
    },
  );
  return presentDecision(view, itemAt(shown.filter(ofKind('decision')), 0));
}

export async function explainTrace(parts: MemoryParts, caller: Caller, traceId: string): Promise<Trace> {
  const steps = await readAudit(parts, caller, { traceId, limit: MOST_STEPS });
  if (steps.length === 0)
    throw new MemveilError('not_found', 'The audit trail has nothing under this trace id.');
  const recalled = new Set(steps.filter(({ action }) => READS.includes(action)).flatMap(({ ids }) => ids));
  const now = parts.clock();

  const decisions: Trace['decisions'] = [];
  for (const { space, record } of await decisionsAmong(parts, steps)) {
    const homes = await Promise.all(openWork(space, record).homes.map((id) => parts.spaces.get(id)));
    const decision = presentDecision(space, record);
    const found = await lookUp(homes, idsOf(decision.used), (_space, used) => isLive(used, now));
    const used = decision.used.map((item) => ({
      ...item,
      recalled: recalled.has(item.id),
      since: fateOf(item, found.get(item.id)?.record, now),
    }));
    decisions.push({ ...decision, used });
    await parts.audit.recordRead(eventOf(caller, 'decision.read', space.id, [record.id], now), {
      reveal: false,
    });
  }
  return { traceId, steps: steps.map(presentEntry), decisions };
}

interface Found<R extends LedgerRecord = LedgerRecord> {
  space: OpenSpace;
  record: Stored<R>;
}

async function lookUp(
  spaces: readonly (OpenSpace | null)[],
  ids: readonly string[],
  counts: (space: OpenSpace, record: Stored) => boolean,
): Promise<Map<string, Found>> {
  const found = new Map<string, Found>();
  for (const space of spaces.filter((open) => open !== null))
    for (const record of await space.records.get(ids))
      if (counts(space, record)) found.set(record.id, { space, record });
  return found;
}

/** The hash is of the sealed bytes, so it tells one revision from another and says nothing of what was in it. */
function usedOf(
  { id, revision }: { id: string; revision?: number | undefined },
  found: Found | undefined,
): DecisionBody['used'][number] {
  const unknown = {
    id,
    kind: found?.record.kind ?? null,
    revision: revision ?? null,
    version: null,
    hash: null,
  };
  if (!found) return unknown;
  const { space, record } = found;
  // A memory's version is the same in all of its revisions.
  const ofMemory = isMemory(record) ? (openMemory(space, record).version ?? null) : null;
  if ((revision ?? record.version) !== record.version) return { ...unknown, version: ofMemory };
  const version = ofKind('task')(record) ? openWork<'task'>(space, record).version : ofMemory;
  return {
    ...unknown,
    revision: record.version,
    version,
    hash: createHash('sha256').update(record.body).digest('hex'),
  };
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
  parts: MemoryParts,
  steps: readonly StoredEntry[],
): Promise<Found<WorkRecord<'decision'>>[]> {
  const found: Found<WorkRecord<'decision'>>[] = [];
  for (const { action, space: id, ids } of steps) {
    const space = action === 'decision.write' && id !== null ? await parts.spaces.get(id) : null;
    const record = (await space?.records.get(ids))?.find(ofKind('decision'));
    if (space && record && isLive(record, parts.clock())) found.push({ space, record });
  }
  return found;
}

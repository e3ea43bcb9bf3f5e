import { createHash } from 'node:crypto';
import { idempotencyOf } from '../auth/idempotency.js';
import { placeFor } from '../auth/permissions.js';
import type { Decision, DecisionRequest } from '../contract/traces.js';
import type { Caller } from '../domain/access.js';
import { isFor, isLive, isMemory, ofKind } from '../domain/records.js';
import type { DecisionBody } from '../domain/work.js';
import { distinct, idsOf, itemAt } from '../platform/lists.js';
import { presentDecision } from '../records/kinds/decision.js';
import { newRecord } from '../records/new-record.js';
import { write } from '../records/write.js';
import type { Services } from '../services.js';
import { openMemory, openWork, sealWork } from '../vault/bodies.js';
import { readerOf } from '../vault/labels.js';
import { lookUp, type LocatedRecord } from './look-up.js';

/**
 * Stores the decision in the user's space if the request names a user, so that it is erased with them.
 * Otherwise stores it in the team's space.
 */
export async function attachDecision(
  services: Services,
  caller: Caller,
  traceId: string,
  request: DecisionRequest,
  idempotencyKey?: string,
): Promise<Decision> {
  const named = await placeFor(services.tenants, caller, request, 'read');
  const references = (request.used ?? []).map((used) => (typeof used === 'string' ? { id: used } : used));
  const spaces = await Promise.all([
    named.user && services.spaces.find(named.user),
    named.team && services.spaces.at(named),
  ]);
  const now = services.clock();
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
    services,
    { ...caller, traceId },
    {
      place: named.user ? { team: null, user: named.user, userId: named.userId } : named,
      session: null,
      action: 'decision.write',
      idempotency: await idempotencyOf(services, caller, idempotencyKey, {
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

/** The hash is of the sealed bytes, so it tells revisions apart and reveals nothing of their content. */
function usedOf(
  { id, revision }: { id: string; revision?: number | undefined },
  found: LocatedRecord | undefined,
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

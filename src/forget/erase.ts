import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventOf } from '../audit/events.js';
import { idempotencyOf, type Idempotency } from '../auth/idempotency.js';
import { systemCaller, userFor } from '../auth/permissions.js';
import type { Erasure as ErasureReply, ErasureRequest } from '../contract/erasures.js';
import type { Caller } from '../domain/access.js';
import type { SpaceId } from '../domain/brands.js';
import { MemveilError } from '../domain/errors.js';
import { errorFields } from '../domain/log.js';
import { ERASED_SESSION_CLOSURE } from '../domain/retention.js';
import { SECOND, type Instant } from '../domain/time.js';
import type { Erasure } from '../stores/ledger/port.js';
import type { ForgetParts } from './parts.js';
import { purgeSpace } from './purge.js';
import { issueReceipt, presentErasure, sealReference, type Findings } from './receipts.js';
import { suppress } from './suppression.js';

/** How long a request waits for writes in flight before it answers "pending". */
const PATIENCE = 3 * SECOND;
const ERASURES_PER_ROUND = 100;

/** Journal and fence, destroy the key, purge and count, sign the receipt. */
export async function erase(
  parts: ForgetParts,
  caller: Caller,
  request: ErasureRequest,
  idempotencyKey?: string,
): Promise<ErasureReply> {
  const { ledger, keys } = parts.stores;
  const user = await userFor(parts.tenants, caller, request.userId);
  const idempotency = await idempotencyOf(parts, caller, idempotencyKey, {
    operation: 'erase',
    body: request,
  });
  const [earlierId] = (await idempotency.earlierIds()) ?? [];
  if (earlierId !== undefined) return getErasure(parts, caller, earlierId);

  // Before the space is looked up, so that none can be made after it.
  if (request.suppress) await suppress(parts, user);
  const space = await ledger.spaces.find(user);
  const order = {
    id: randomUUID(),
    space: space?.id ?? null,
    at: parts.clock(),
    reference: request.reference ?? null,
  };
  if (space && !space.fenced) {
    await keys.journal.append({
      kind: 'erasure',
      tenant: user.tenant,
      id: order.id,
      space: space.id,
      at: order.at,
    });
  }
  const erasure = await beginErasure(parts, caller, order, idempotency);

  await advance(parts, caller, erasure, PATIENCE);
  return presentErasure(
    await parts.tenants.cipher(user.tenant),
    (await ledger.erasures.get(user.tenant, erasure.id)) ?? erasure,
  );
}

export async function getErasure(parts: ForgetParts, caller: Caller, id: string): Promise<ErasureReply> {
  const erasure = await parts.stores.ledger.erasures.get(caller.tenant, id);
  if (!erasure) throw new MemveilError('not_found', 'There is no such erasure.');
  return presentErasure(await parts.tenants.cipher(caller.tenant), erasure);
}

/** Fences the space. From this commit on, the user is unreadable. */
export async function beginErasure(
  { stores, tenants, clock }: ForgetParts,
  caller: Caller,
  { id, space, at, reference }: { id: string; space: SpaceId | null; at: Instant; reference: string | null },
  idempotency?: Idempotency,
): Promise<Erasure> {
  const request = sealReference(await tenants.cipher(caller.tenant), id, reference);
  return stores.ledger.erasures.begin(
    {
      id,
      tenant: caller.tenant,
      space,
      requestedAt: at,
      completedAt: null,
      request,
      found: {},
      receipt: null,
    },
    {
      barSessionsUntil: clock() + ERASED_SESSION_CLOSURE,
      request: idempotency?.remember([id]),
      audit: eventOf(caller, 'erasure.request', space, [id], clock()),
    },
  );
}

/** Takes up the erasures that a crash or an outage left open. */
export async function resumeErasures(parts: ForgetParts): Promise<{ completed: number; pending: number }> {
  const open = await parts.stores.ledger.erasures.open(ERASURES_PER_ROUND);
  let completed = 0;
  for (const erasure of open)
    if (await advance(parts, systemCaller('sweeper', erasure.tenant), erasure, 0)) completed++;
  return { completed, pending: open.length - completed };
}

/** Takes an erasure as far as it can go, and says whether that was the end. Every step can be repeated. */
async function advance(
  parts: ForgetParts,
  caller: Caller,
  erasure: Erasure,
  patience: number,
): Promise<boolean> {
  try {
    const { space } = erasure;
    const findings = space === null ? nothingHeld(parts) : await destroy(parts, erasure, space, patience);
    if (!findings) return false;
    const now = parts.clock();
    const receipt = await issueReceipt(
      parts.signer,
      await parts.tenants.cipher(erasure.tenant),
      erasure,
      findings,
      now,
    );
    await parts.stores.ledger.erasures.complete(
      erasure.id,
      now,
      receipt,
      eventOf(caller, 'erasure.complete', space, [erasure.id], now),
    );
    return true;
  } catch (error) {
    parts.log.warn(
      { ...errorFields(error), erasure: erasure.id },
      'an erasure is pending, and will be tried again',
    );
    return false;
  }
}

async function destroy(
  parts: ForgetParts,
  erasure: Erasure,
  space: SpaceId,
  patience: number,
): Promise<Findings | null> {
  const scrubbed = await parts.spaces.destroyKey(space);
  if (!(await writersHaveLeft(parts, space, patience))) return null;
  const stores = await purgeSpace(parts, erasure, space);
  const keyDestroyed = scrubbed && (await parts.stores.keys.get({ kind: 'space', id: space })) === null;
  return keyDestroyed && stores.every(({ remaining }) => remaining === 0) ? { keyDestroyed, stores } : null;
}

/** The fence stops new commits, but a write that committed before it may still be on its way to an index. */
async function writersHaveLeft(
  { stores, clock }: ForgetParts,
  space: SpaceId,
  patience: number,
): Promise<boolean> {
  const deadline = performance.now() + patience;
  while ((await stores.ledger.outbox.leased(space, clock())).length > 0) {
    if (performance.now() >= deadline) return false;
    await sleep(10);
  }
  return true;
}

/** An unknown user has no space, and every store files what it holds under a space. */
function nothingHeld({ stores }: ForgetParts): Findings {
  const holders = {
    ledger: stores.ledger,
    vault: stores.ledger,
    graph: stores.graph,
    vector: stores.vector,
    cache: stores.cache,
  };
  return {
    keyDestroyed: false,
    stores: Object.entries(holders).map(([store, { adapter }]) => ({
      store,
      adapter,
      deleted: 0,
      remaining: 0,
    })),
  };
}

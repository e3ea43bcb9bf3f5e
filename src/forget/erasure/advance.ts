/** The steps of an erasure after its fence. Any process can repeat any step, so progress is not recorded. */
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCaller } from '../../auth/permissions.js';
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import type { SpaceId } from '../../domain/brands.js';
import { pagesOf } from '../../domain/paging.js';
import { isOutage } from '../../platform/errors.js';
import { errorFields } from '../../platform/log.js';
import { SECOND, type Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { Erasure, Ledger } from '../../stores/ledger/port.js';
import type { Cipher } from '../../vault/keys/cipher.js';
import { destroyKey, purgeSpace } from './purge-space.js';
import { receiptContents, issueReceipt, sumOfReceipts, type ReceiptContents } from './receipts.js';

/** How long a request waits for writes in flight before it answers "pending". */
const PATIENCE = 3 * SECOND;
const PAGE = 100;

export interface Resumed {
  completed: number;
  pending: number;
}

/** Resumes the erasures that a crash, an outage or a hold left open. Calls `shouldContinue` before each. */
export async function resumeErasures(
  services: Services,
  shouldContinue: (done: Resumed) => boolean = () => true,
): Promise<Resumed> {
  const resumed = { completed: 0, pending: 0 };
  // A tenant's erasure ends after those of its users.
  for (const scope of ['user', 'team', 'tenant'] as const) {
    for await (const open of pagesOf<Erasure>((last) =>
      services.stores.ledger.erasures.open(scope, last?.id ?? '', PAGE),
    )) {
      for (const erasure of open) {
        if (!shouldContinue(resumed)) return resumed;
        const outcome = await advanceErasure(services, systemCaller('sweeper', erasure.tenant), erasure, {
          patient: false,
        });
        if (outcome !== 'held') resumed[outcome]++;
      }
    }
  }
  return resumed;
}

/** Takes an erasure as far as it can go. With `patient`, waits briefly for writes in flight. */
export async function advanceErasure(
  services: Services,
  caller: Caller,
  erasure: Erasure,
  { patient }: { patient: boolean },
): Promise<'completed' | 'pending' | 'held'> {
  const { id, tenant, space } = erasure;
  try {
    const cipher = await services.tenants.cipher(tenant);
    const contents = await carryOut(services, cipher, erasure, patient ? PATIENCE : 0);
    if (typeof contents === 'string') return contents;

    const now = services.clock();
    const receipt = await issueReceipt(services.signer, cipher, erasure, contents, now);
    await services.stores.ledger.erasures.complete(
      id,
      now,
      receipt,
      eventOf({ ...caller, tenant }, 'erasure.complete', space, [id], now),
    );
    return 'completed';
  } catch (error) {
    // The background retries every few seconds, so it logs an outage only at debug level.
    const isKnown = !patient && isOutage(error);
    services.log[isKnown ? 'debug' : 'warn'](
      { ...errorFields(error), erasure: id },
      'an erasure is pending, and will be tried again',
    );
    return 'pending';
  }
}

/** The receipt's contents, or why there are none yet. A tenant's erasure only waits for its spaces. */
async function carryOut(
  services: Services,
  cipher: Cipher,
  erasure: Erasure,
  patience: number,
): Promise<ReceiptContents | 'pending' | 'held'> {
  const { stores } = services;
  const { tenant, scope, space } = erasure;
  if (scope === 'tenant')
    return (await stores.ledger.erasures.waitingFor(erasure)) ?? sumOfReceipts(stores, cipher, erasure);
  if (space === null) return receiptContents(stores, null, 0);

  const key = await destroyKey(services, tenant, space);
  if (key === 'held') return key;
  if (!(await writesHaveSettled(services, space, patience))) return 'pending';
  const counts = await purgeSpace(services, erasure, space);
  return key === 'gone' && counts ? receiptContents(stores, counts, Number(scope === 'user')) : 'pending';
}

/** The fence stops new commits, but a write that committed before it may still be on its way to an index. */
async function writesHaveSettled(
  { stores, clock }: Services,
  space: SpaceId,
  patience: number,
): Promise<boolean> {
  const deadline = performance.now() + patience;
  while (await isBeingIndexed(stores.ledger, space, clock())) {
    if (performance.now() >= deadline) return false;
    await sleep(10);
  }
  return true;
}

async function isBeingIndexed(ledger: Ledger, space: SpaceId, now: Instant): Promise<boolean> {
  if ((await ledger.outbox.leased(space, now)).length > 0) return true;
  for (const team of await ledger.spaces.teamsOf(space)) {
    const leased = await ledger.records.get(team.id, await ledger.outbox.leased(team.id, now));
    if (leased.some(({ owner }) => owner === space)) return true;
  }
  return false;
}

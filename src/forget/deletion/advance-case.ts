/** Works through a deletion's parts, and signs its receipt. Any process can repeat any step. */
import { systemCaller } from '../../auth/permissions.js';
import { withReceipt } from '../../cases/receipts.js';
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import type { SpaceId } from '../../domain/brands.js';
import { pagesOf } from '../../domain/paging.js';
import { codeOf, isOutage } from '../../platform/errors.js';
import { KeyedLock } from '../../platform/keyed-lock.js';
import { errorFields } from '../../platform/log.js';
import { SECOND } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { Case } from '../../stores/ledger/port.js';
import { webhooksFor } from '../../webhooks/endpoints.js';
import type { Resumed } from '../erasure/outcome.js';
import { advancePart } from './advance-part.js';
import { findingsOf } from './findings.js';

const PAGE = 100;
/** How long the lifting of a hold or a restriction works on the cases that waited for it. */
const LONGEST_AFTER_LIFTING = 5 * SECOND;

/** A request and the background take turns at one case's parts. */
const working = new KeyedLock();

/** Calls `shouldContinue` before each part. */
export async function advanceCase(
  services: Services,
  caller: Caller,
  opened: Case,
  shouldContinue: () => boolean = () => true,
): Promise<'completed' | 'pending' | 'held'> {
  const { cases } = services.stores.ledger;
  for (let after: string | undefined = ''; after !== undefined && shouldContinue();) {
    const from: string = after;
    after = await working.run(opened.id, async () => {
      const part = await cases.nextPart(opened.id, from);
      if (part) await advancePart(services, caller, opened, part).catch(passOver(services, opened));
      return part?.space;
    });
  }
  return (await cases.waitingFor(opened.id)) ?? complete(services, caller, opened.id);
}

/** Does this space's share of every open deletion now, so that a merge copies nothing that is about to be deleted. */
export async function advanceCasesIn(services: Services, space: SpaceId): Promise<void> {
  const { cases } = services.stores.ledger;
  for (const opened of await cases.unhiddenIn(space)) {
    await working.run(opened.id, async () => {
      const part = await cases.part(opened.id, space);
      if (part) await advancePart(services, systemCaller('sweeper', opened.tenant), opened, part);
    });
  }
}

/** Across a tenant, one space's failure must not keep the others waiting. One user's deletion fails as a whole. */
function passOver({ log }: Services, { id, plan }: Case): (error: unknown) => void {
  return (error) => {
    if (!plan) throw error;
    // The background tries again every few seconds, and a missing key lasts as an outage does.
    log[isOutage(error) || codeOf(error) === 'unreadable' ? 'debug' : 'warn'](
      { ...errorFields(error), deletion: id },
      'a space is left for the next try',
    );
  };
}

async function complete(services: Services, caller: Caller, id: string): Promise<'completed'> {
  const { cases } = services.stores.ledger;
  const found = await cases.get(id);
  if (!found || found.completedAt !== null) return 'completed';
  const { tenant, kind, space, plan, preview, tally } = found;
  if (preview) {
    await cases.complete(id, { at: services.clock(), receipt: null, audit: [], webhooks: [] });
    return 'completed';
  }
  const { done, journal } = await withReceipt(services, found, findingsOf(found));
  const { completedAt: at, receipt } = done;
  const data = {
    id,
    tenant,
    ref: space,
    kind,
    everywhere: plan !== null,
    matched: Object.values(tally).some((count) => count > 0),
  };
  const webhooks = webhooksFor(services.webhooks, { type: 'deletion.completed', at, data });
  await cases.complete(id, {
    at,
    receipt,
    webhooks,
    journal,
    audit: [eventOf(caller, 'deletion.complete', space, [id], at)],
  });
  return 'completed';
}

/** Resumes the cases that a crash, an outage, a hold or a time limit left open. */
export async function resumeCases(
  services: Services,
  shouldContinue: () => boolean = () => true,
): Promise<Resumed> {
  const resumed = { completed: 0, pending: 0 };
  for await (const open of pagesOf<Case>((last) => services.stores.ledger.cases.open(last?.id ?? '', PAGE))) {
    for (const opened of open) {
      if (!shouldContinue()) return resumed;
      const outcome = await advanceCase(
        services,
        systemCaller('sweeper', opened.tenant),
        opened,
        shouldContinue,
      ).catch((error: unknown) => {
        const level = isOutage(error) ? 'debug' : 'warn';
        services.log[level](
          { ...errorFields(error), deletion: opened.id },
          'a deletion is pending, and will be tried again',
        );
        return 'pending' as const;
      });
      if (outcome !== 'held') resumed[outcome]++;
    }
  }
  return resumed;
}

export async function resumeAfterLifting(services: Services): Promise<void> {
  const deadline = performance.now() + LONGEST_AFTER_LIFTING;
  await resumeCases(services, () => performance.now() < deadline);
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { SpaceId } from '../../domain/brands.js';
import { SECOND, type Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { Ledger } from '../../stores/ledger/port.js';

/** How long a request waits for writes in flight before it answers "pending". */
const LONGEST_WAIT = 3 * SECOND;

/** The fence stops new commits, but a write that committed before it may still be on its way to an index. */
export async function writesHaveSettled(
  { stores, clock }: Services,
  space: SpaceId,
  { wait }: { wait: boolean },
): Promise<boolean> {
  const deadline = performance.now() + (wait ? LONGEST_WAIT : 0);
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

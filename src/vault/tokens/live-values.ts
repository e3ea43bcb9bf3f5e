import type { SpaceId } from '../../domain/brands.js';
import type { Instant } from '../../platform/time.js';
import type { Ledger } from '../../stores/ledger/port.js';

/**
 * Of these vault entries, the ones that a live record or a recent use keeps. The answer does not depend on
 * whether the sweeper has run.
 */
export async function liveValueIds(
  ledger: Ledger,
  space: SpaceId,
  ids: readonly string[],
  now: Instant,
): Promise<string[]> {
  const uses = await ledger.values.uses(space, ids, { liveAt: now });
  return uses
    .filter(({ used, keptUntil }) => used || (keptUntil !== null && keptUntil > now))
    .map(({ id }) => id);
}

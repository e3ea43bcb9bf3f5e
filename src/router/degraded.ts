import type { RecallReply } from '../contract/recall.js';
import { isOutage } from '../platform/errors.js';
import { errorFields } from '../platform/log.js';
import type { Services } from '../services.js';

export type Degraded = RecallReply['degraded'][number];

/** Asks a store that may be down. An outage is named in `degraded`, and never passed off as "nothing known". */
export async function orDegraded<T>(
  { log }: Services,
  { degraded }: { degraded: Set<Degraded> },
  store: Degraded,
  ask: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await ask();
  } catch (error) {
    if (!isOutage(error)) throw error;
    log.debug({ ...errorFields(error), store }, 'a store was unavailable during a recall');
    degraded.add(store);
    return undefined;
  }
}

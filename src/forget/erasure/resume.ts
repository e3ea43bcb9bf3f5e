import { systemCaller } from '../../auth/permissions.js';
import { pagesOf } from '../../domain/paging.js';
import type { Services } from '../../services.js';
import type { Erasure } from '../../stores/ledger/port.js';
import { advanceErasure } from '../erase.js';
import type { Resumed } from './outcome.js';

const PAGE = 100;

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
          inRequest: false,
        });
        if (outcome !== 'held') resumed[outcome]++;
      }
    }
  }
  return resumed;
}

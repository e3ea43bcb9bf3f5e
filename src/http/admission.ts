import type { Scope } from '../domain/access.js';
import type { Clock } from '../platform/time.js';
import type { Api } from './api.js';
import { FairQueue } from './fair-queue.js';

const STAFF = new Set<string | undefined>(['admin', 'erase', 'audit:read'] satisfies Scope[]);

/**
 * Makes each request with a credential wait for its turn. It joins the line only once its body has arrived, so a slow
 * sender holds up nobody. With a concurrency of 0 nothing waits.
 */
export function admitInTurn(api: Api, concurrency: number, clock: Clock): void {
  if (concurrency === 0) return;
  const turns = new FairQueue(concurrency, clock);

  api.addHook('onRoute', (route) => {
    if (route.config?.scope === 'open' || route.config?.needsNoTurn) return;
    const { handler } = route;
    // A runaway agent must not keep its own tenant from revoking its key, or from erasing.
    const kind = STAFF.has(route.config?.scope) ? 'staff' : 'agents';
    route.handler = function (request, reply) {
      // Work for a caller who has given up is not begun.
      return turns.take(`${kind} of ${request.caller.tenant}`, () =>
        reply.raw.destroyed ? undefined : handler.call(this, request, reply),
      );
    };
  });
}

import type { Clock } from '../domain/time.js';
import type { Api } from './api.js';
import { Turns } from './turns.js';

/**
 * Makes each request with a credential wait for its turn. It joins the line only once its body has arrived, so a slow
 * sender holds up nobody. With a concurrency of 0 nothing waits.
 */
export function admitInTurn(api: Api, concurrency: number, clock: Clock): void {
  if (concurrency === 0) return;
  const turns = new Turns(concurrency, clock);

  api.addHook('onRoute', (route) => {
    if (route.config?.scope === 'open' || route.config?.needsNoTurn) return;
    const { handler } = route;
    route.handler = function (request, reply) {
      // Work for a caller who has given up is not begun.
      return turns.take(request.caller.tenant, () =>
        reply.raw.destroyed ? undefined : handler.call(this, request, reply),
      );
    };
  });
}

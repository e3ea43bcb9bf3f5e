import { Socket } from 'node:net';
import type { Caller, Scope } from '../domain/access.js';
import { onBehalfOf } from '../models/on-behalf.js';
import type { Clock } from '../platform/time.js';
import type { Api } from './api.js';
import { FairQueue } from './fair-queue.js';

const ADMIN_SCOPES = new Set<string | undefined>(['admin', 'erase', 'audit:read'] satisfies Scope[]);

/** Runs an agent's work in its tenant's queue. It serves a route that skips the queue for the rest of its time. */
export type Enqueue = <T>(caller: Caller, work: () => Promise<T>) => Promise<T>;

/**
 * Sends each authenticated request through a fair queue. A request is queued only once its body has arrived, so a
 * slow sender blocks nobody. A concurrency of 0 turns queueing off.
 */
export function queueRequests(api: Api, concurrency: number, clock: Clock): Enqueue {
  if (concurrency === 0) return (_caller, work) => work();
  const queue = new FairQueue(concurrency, clock);
  const run = <T>(kind: string, { tenant }: Caller, work: () => T | Promise<T>): Promise<T> =>
    queue.run(`${kind} of ${tenant}`, () => onBehalfOf(tenant, work));

  const known = new WeakSet<Socket>();
  api.addHook('onRequest', ({ raw: { socket } }, _reply, done) => {
    // A request from this same process has no real socket.
    if (socket instanceof Socket && !known.has(socket)) queue.noteConnection();
    known.add(socket);
    done();
  });

  api.addHook('onRoute', (route) => {
    if (route.config?.scope === 'open' || route.config?.skipsQueue) return;
    const { handler } = route;
    // Admin requests queue apart, so that a runaway agent cannot stop its tenant from revoking its key or erasing.
    const kind = ADMIN_SCOPES.has(route.config?.scope) ? 'admins' : 'agents';
    route.handler = function (request, reply) {
      // Skip the work if the caller has disconnected meanwhile.
      return run(kind, request.caller, () =>
        reply.raw.destroyed ? undefined : handler.call(this, request, reply),
      );
    };
  });
  return (caller, work) => run('agents', caller, work);
}

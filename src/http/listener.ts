import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { codeOf, SetupError } from '../platform/errors.js';
import { SECOND } from '../platform/time.js';
import { tlsOptions, type TlsFiles } from '../settings/tls.js';

/** A bound port. Requests wait until `serve` gives it a handler. */
export interface Listener {
  url: string;
  serve(handler: RequestListener): void;
  /** Takes no more connections, and resolves when the requests in flight have been answered. */
  close(): Promise<void>;
}

/** Longer than the idle timeout of common load balancers, so that the balancer closes the connection first. */
const KEEP_ALIVE = 72 * SECOND;
/** Shorter than the 30 seconds that Kubernetes allows before it kills. */
const SHUTDOWN_GRACE = 25 * SECOND;

/** Binds the port. Call this first, so that a taken port stops start-up before anything is changed. */
export async function listen(host: string, port: number, tls?: TlsFiles): Promise<Listener> {
  let handler: RequestListener | undefined;
  const early: Parameters<RequestListener>[] = [];
  const options = { keepAliveTimeout: KEEP_ALIVE, requestTimeout: 120 * SECOND };
  const server = tls ? createTlsServer({ ...options, ...tlsOptions(tls) }) : createServer(options);
  server.on('request', (request, response) => {
    if (handler) handler(request, response);
    else early.push([request, response]);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new SetupError(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${port} on ${host} is taken. Stop what is using it, or set MEMVEIL_PORT to another.`
        : `Cannot listen on ${host} port ${port} (${codeOf(error)}). Check MEMVEIL_HOST and MEMVEIL_PORT.`,
    );
  }

  return {
    url: urlOf(tls ? 'https' : 'http', server.address() as AddressInfo),
    serve(ready) {
      handler = ready;
      for (const waiting of early.splice(0)) ready(...waiting);
    },
    close: () => drain(server, handler ? SHUTDOWN_GRACE : 0),
  };
}

async function drain(server: Server, grace: number): Promise<void> {
  const closed = once(server.close(), 'close');
  // A kept-alive connection becomes idle when its last reply has gone, and would otherwise stay open.
  const closingIdle = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), grace);
  await closed;
  clearInterval(closingIdle);
  clearTimeout(deadline);
}

function urlOf(scheme: string, { address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `${scheme}://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { onTestFinished } from 'vitest';
import { temporaryFolder } from '../support/files.js';

/** A certificate for localhost that is its own authority. */
export function certificate() {
  const folder = temporaryFolder();
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request =
    'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-out', certFile, '-keyout', keyFile], { stdio: 'ignore' });
  return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
}

/**
 * Stands before a server, and gives its URL by way of the relay. It can speak TLS for the server. While `frozen`, it
 * swallows every byte, as a lost network does, and the connections of that time never recover.
 */
export async function relayTo(target: string, tls?: { cert: Buffer; key: Buffer }) {
  const url = new URL(target.replace(/^neo4j:/, 'bolt:'));
  const [port, sockets] = [Number(url.port), new Set<Socket>()];
  const relay = { url: '', frozen: false };

  async function secured(socket: Socket) {
    // PostgreSQL's client asks for TLS in plain text first.
    if (url.protocol === 'postgres:') await once(socket, 'data').then(() => socket.write('S'));
    return new TLSSocket(socket, { isServer: true, ...tls });
  }

  function pipe(client: Socket) {
    const server = connect(port, '127.0.0.1');
    let lost = false;
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(from.on('error', () => {}).on('close', () => to.destroy()));
      from.on('data', (chunk) => (lost ||= relay.frozen) || to.write(chunk));
    }
  }

  const listener = createServer((socket) => {
    if (tls) secured(socket).then(pipe, () => {});
    else pipe(socket);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = String((listener.address() as AddressInfo).port);
  relay.url = url.href;
  return relay;
}

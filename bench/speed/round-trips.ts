import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { table } from '../../dist/eval/report.js';
import { median } from '../support/timing.js';
import { HISTORY, timeRecall } from './latency.js';
import { ASKING_FOR_FACTS, ASKING_FOR_NOTHING, crowdOf, inRotation, inTurn } from './people.js';
import { withSite, type Environment } from './site.js';

const USERS = 5;
const REPEATS = 25;

/** Puts a relay before each store, and counts on it. Timers add a round trip now and then, which the median leaves out. */
export async function countRoundTrips(stores: Environment, dialogues: readonly Dialogue[]): Promise<void> {
  const relays = await Promise.all(
    Object.entries(stores)
      .filter(([name]) => name.endsWith('_URL'))
      .map(async ([name, url]) => ({ name, ...(await countingRelay(url)) })),
  );
  const relayed = Object.fromEntries(relays.map(({ name, url }) => [name, url]));
  const crowd = crowdOf(dialogues, USERS, 1000);
  const nextAsk = inRotation(crowd.asks(REPEATS));
  const nextFact = inRotation(inTurn(crowd.userIds, ASKING_FOR_FACTS));
  const nextNothing = inRotation(inTurn(crowd.userIds, ASKING_FOR_NOTHING));
  const nextTurn = inRotation(dialogues.flatMap(({ turns }) => turns));

  await withSite({ ...stores, ...relayed }, async (site) => {
    const requests: Record<string, () => Promise<unknown>> = {
      history: () => timeRecall(site, nextAsk(), HISTORY),
      'a fact from the graph': () => site.memveil.recall(nextFact()),
      none: () => site.memveil.recall(nextNothing()),
      'a write in a session': () =>
        site.memveil.remember({ userId: 'writer', sessionId: 'one', text: nextTurn().content }),
    };
    const rows: string[][] = [];
    for (const [name, request] of Object.entries(requests)) {
      const counts = relays.map((relay) => ({ relay, each: [] as number[] }));
      for (let i = 0; i < REPEATS; i++) {
        for (const relay of relays) relay.take();
        await request();
        for (const { relay, each } of counts) each.push(relay.take());
      }
      rows.push([name, ...counts.map(({ each }) => String(median(each)))]);
    }
    console.log(
      table([
        ['round trips', ...relays.map(({ name }) => name.split('_')[1]?.toLowerCase() ?? name)],
        ...rows,
      ]),
    );
  });
}

/** A round trip begins whenever a client sends on a connection on which the server spoke last. */
async function countingRelay(target: string): Promise<{ url: string; take(): number }> {
  // With `neo4j:`, the driver would ask the server for its address and go round the relay.
  const url = new URL(target.replace(/^neo4j:/, 'bolt:'));
  const port = Number(url.port);
  let trips = 0;
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    let isAnswered = true;
    client.on('data', () => {
      if (isAnswered) trips++;
      isAnswered = false;
    });
    server.on('data', () => (isAnswered = true));
    client.on('error', () => server.destroy()).pipe(server);
    server.on('error', () => client.destroy()).pipe(client);
  });
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  url.port = String((listener.address() as AddressInfo).port);
  return {
    url: url.href,
    take() {
      const taken = trips;
      trips = 0;
      return taken;
    },
  };
}

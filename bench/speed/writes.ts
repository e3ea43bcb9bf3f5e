import type { Dialogue } from '../../dist/eval/data-set.js';
import { mean } from '../../dist/eval/measures.js';
import { table } from '../../dist/eval/report.js';
import { withFolder } from '../support/files.js';
import { rateOf, spread, timed } from '../support/timing.js';
import { openMem0 } from './mem0.js';
import { endless } from './people.js';
import { withSite, type Site } from './site.js';

const CLIENTS = 32;
const MESSAGES_A_ROUND = 500;
/** These rounds warm the compiler, and are left out. */
const WARM_UP = 2;
const ROUNDS = 5;

/** One message a call from 32 clients, each with a user of its own. The contestants take turns with the same messages. */
export async function run(dialogues: readonly Dialogue[]): Promise<void> {
  const next = endless(dialogues.flatMap(({ turns }) => turns.map(({ content }) => content)));
  const rounds = Array.from({ length: WARM_UP + ROUNDS }, () =>
    Array.from({ length: MESSAGES_A_ROUND }, next),
  );
  await withFolder((folder) => withSite({ MEMVEIL_DATA_DIR: folder }, (site) => measure(site, rounds)));
}

function measure(site: Site, rounds: readonly string[][]): Promise<void> {
  async function write(userId: string, text: string, sessionId?: string): Promise<void> {
    const { pending } = await site.memveil.remember({ userId, text, sessionId });
    if (pending.length > 0) throw new Error('A write was left to the outbox.');
  }

  return withFolder(async (folder) => {
    const mem0 = await openMem0(folder, 'shared', site.embedder);
    const [plain, inSession] = [new Tally('memveil'), new Tally('memveil, in a session with its summary')];
    const [floor, peer] = [new Tally("memveil's model calls alone"), new Tally('mem0')];
    for (const [round, texts] of rounds.entries()) {
      const userOf = (client: number): string => `${round < WARM_UP ? 'early' : 'writer'}-${client}`;
      await inSession.round(texts, (text, client) =>
        write(`talking-${userOf(client)}`, text, `session-${round}`),
      );
      site.takeModelCalls();
      await plain.round(texts, (text, client) => write(userOf(client), text));
      await peer.round(texts, (content, client) => mem0.add(userOf(client), { role: 'user', content }));
      await floor.round(site.takeModelCalls(), (call) => call.again());
    }
    console.log(
      table([
        [`writes from ${CLIENTS} clients`, 'a second', 'median ms', 'p99 ms', 'share of the floor'],
        ...[floor, plain, inSession, peer].map((tally) => tally.row(floor)),
      ]),
    );
  });
}

class Tally {
  readonly #rounds: { seconds: number; times: number[] }[] = [];

  constructor(private readonly name: string) {}

  get rate(): number {
    return MESSAGES_A_ROUND / mean(this.#rounds.slice(WARM_UP).map(({ seconds }) => seconds));
  }

  async round<T>(items: readonly T[], work: (item: T, client: number) => Promise<unknown>): Promise<void> {
    const times: number[] = [];
    const rate = await rateOf(items, CLIENTS, async (item, client) => {
      times.push((await timed(() => work(item, client))).ms);
    });
    this.#rounds.push({ seconds: items.length / rate, times });
  }

  row(floor: Tally): string[] {
    const times = this.#rounds.slice(WARM_UP).flatMap((round) => round.times);
    return [this.name, this.rate.toFixed(0), ...spread(times), (this.rate / floor.rate).toFixed(2)];
  }
}

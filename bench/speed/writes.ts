import { chunks } from '../../dist/domain/lists.js';
import type { Dialogue, Turn } from '../../dist/eval/data-set.js';
import { table } from '../../dist/eval/report.js';
import { withFolder } from '../support/files.js';
import { median, rateOf, spread, timed } from '../support/timing.js';
import { openMem0 } from './mem0.js';
import { SET_UPS, withSite, type Site } from './site.js';

const CLIENTS = 32;
/** The first round warms up, and is left out. */
const ROUNDS = 6;

/** One message a call from 32 clients, each with a user of its own. No message is written twice. */
export async function run(dialogues: readonly Dialogue[]): Promise<void> {
  const turns = dialogues.flatMap((dialogue) => dialogue.turns);
  const rounds = chunks(turns, Math.ceil(turns.length / ROUNDS));
  for (const [name, models] of SET_UPS) {
    console.log(`${name}:\n`);
    await withFolder((folder) =>
      withSite({ MEMVEIL_DATA_DIR: folder, ...models }, (site) => measure(site, rounds)),
    );
  }
}

function measure(site: Site, rounds: readonly Turn[][]): Promise<void> {
  return withFolder(async (folder) => {
    const mem0 = await openMem0(folder, 'shared', site.embedder);
    const [ours, floor, peer] = [new Tally('memveil'), new Tally('its model calls alone'), new Tally('mem0')];
    for (const turns of rounds) {
      await ours.round(turns, async ({ sessionId, role, name, content }, client) => {
        const messages = [{ role, name, content }];
        const { pending } = await site.memveil.remember({ userId: `writer-${client}`, sessionId, messages });
        if (pending.length > 0) throw new Error('A write was left to the outbox.');
      });
      await floor.round(site.takeModelCalls(), (call) => call(), turns.length);
      await peer.round(turns, (turn, client) => mem0.add(`writer-${client}`, turn));
    }
    console.log(
      table([
        [`writes from ${CLIENTS} clients`, 'a second', 'median ms', 'p99 ms', 'share of the floor'],
        ...[ours, floor, peer].map((tally) => tally.row(floor)),
      ]),
    );
  });
}

class Tally {
  readonly #rounds: { rate: number; times: number[] }[] = [];

  constructor(private readonly name: string) {}

  get rate(): number {
    return median(this.#rounds.slice(1).map(({ rate }) => rate));
  }

  /** The items stand for so many `messages`. */
  async round<T>(
    items: readonly T[],
    work: (item: T, client: number) => Promise<unknown>,
    messages = items.length,
  ): Promise<void> {
    const times: number[] = [];
    const rate = await rateOf(items, CLIENTS, async (item, client) => {
      times.push((await timed(() => work(item, client))).ms);
    });
    this.#rounds.push({ rate: (rate * messages) / items.length, times });
  }

  row(floor: Tally): string[] {
    const times = this.#rounds.slice(1).flatMap((round) => round.times);
    return [this.name, this.rate.toFixed(0), ...spread(times), (this.rate / floor.rate).toFixed(2)];
  }
}

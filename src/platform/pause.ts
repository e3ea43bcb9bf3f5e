import { setImmediate as nextTurn } from 'node:timers/promises';

/** In milliseconds. */
const SLICE = 5;

/** When the running slice began. It ends with this turn of the event loop. */
let since: number | undefined;

/**
 * Await this between the steps of long work. Once the work has blocked the event loop for a slice, other requests run.
 * Work that has waited gets a whole new slice, so that long work cannot starve short work that also pauses.
 */
export function pause(): Promise<void> | undefined {
  if (since === undefined) beginSlice();
  else if (performance.now() - since > SLICE) return nextTurn().then(beginSlice);
  return undefined;
}

function beginSlice(): void {
  since = performance.now();
  setImmediate(() => (since = undefined));
}

/** In milliseconds. A turn of the event loop that takes less than `idleTurn` did no other work. */
const GIVING_WAY = { idleTurn: 0.03, atMost: 4 };

/**
 * Await this between the short steps of loading or storing an index. The next step runs once the process is idle, as
 * when other requests wait for a model, so they hardly notice. In a process that is never idle it runs all the same.
 */
export async function giveWay(): Promise<void> {
  const start = performance.now();
  for (let before = start; ;) {
    await nextTurn();
    const now = performance.now();
    if (now - before < GIVING_WAY.idleTurn || now - start > GIVING_WAY.atMost) return;
    before = now;
  }
}

/** `map`, with a `pause` before each item. */
export async function mapWithPauses<T, R>(
  items: readonly T[],
  map: (item: T, index: number) => R,
): Promise<R[]> {
  const mapped: R[] = [];
  for (const [index, item] of items.entries()) {
    await pause();
    mapped.push(map(item, index));
  }
  return mapped;
}

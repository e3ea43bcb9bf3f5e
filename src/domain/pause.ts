import { setImmediate as nextTurn } from 'node:timers/promises';

/** In milliseconds. */
const SLICE = 5;

/** When this turn of the event loop was first seen. */
let since: number | undefined;

/** To be awaited between the steps of long work. Once that has held the event loop for a slice, other requests get a turn. */
export function pause(): Promise<void> | undefined {
  if (since !== undefined) return performance.now() - since > SLICE ? nextTurn().then(pause) : undefined;
  since = performance.now();
  setImmediate(() => (since = undefined));
  return undefined;
}

/** `map`, with such a pause before each item. */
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

export function chunks<T>(items: readonly T[], size: number): T[][] {
  const result: T[][] = [];
  for (let start = 0; start < items.length; start += size) result.push(items.slice(start, start + size));
  return result;
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function addTo<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** The item at an index that must exist, as in two lists that run in parallel. */
export function itemAt<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`No item at index ${index}`);
  return item;
}

/** The indexes of the `count` highest scores, best first. Minus infinity marks what may not be chosen. */
export function topIndexes(scores: Float32Array, count: number): number[] {
  const floor = scores.length > count ? itemAt(scores.toSorted(), scores.length - count) : -Infinity;
  const chosen: number[] = [];
  for (let i = 0; i < scores.length; i++) if (scores[i]! >= floor && scores[i]! > -Infinity) chosen.push(i);
  return chosen.toSorted((a, b) => scores[b]! - scores[a]! || b - a).slice(0, count);
}

/** How many items at the start of a list pass a test that all later ones fail. A binary search. */
export function countWhile<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(itemAt(items, middle))) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first of each list, then the second of each, and so on. */
export function interleaved<T>(lists: readonly (readonly T[])[]): T[] {
  const placed = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return placed.toSorted((a, b) => a.rank - b.rank).map(({ item }) => item);
}

export function idsOf(items: readonly { id: string }[]): string[] {
  return items.map(({ id }) => id);
}

import { percentile } from '../../src/eval/measures.js';

export async function timed<T>(work: () => Promise<T>): Promise<{ result: T; ms: number }> {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

/** Two cells of a table: the median and the 99th percentile. */
export function spread(times: readonly number[]): string[] {
  return [median(times), percentile(times, 0.99)].map((ms) => ms.toFixed(2));
}

/** One more cell: how many times longer the first median is than the second. */
export function ratio(times: readonly number[], floor: readonly number[]): string {
  return (median(times) / median(floor)).toFixed(2);
}

/** Does the work for each item from so many clients at once, and gives the items a second. */
export async function rateOf<T>(
  items: readonly T[],
  clients: number,
  work: (item: T, client: number) => Promise<unknown>,
): Promise<number> {
  const shared = items.values();
  const { ms } = await timed(() =>
    Promise.all(
      Array.from({ length: clients }, async (_, client) => {
        for (const item of shared) await work(item, client);
      }),
    ),
  );
  return (1000 * items.length) / ms;
}

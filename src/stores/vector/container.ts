/** What the adapters share whose service keeps vectors of one size in a collection or an index. */
import { MemveilError, SetupError } from '../../platform/errors.js';

/** The size of the embedder's vectors. It is asked only when a container is made. */
export type VectorSize = () => Promise<number>;

export type Metric = 'cosine' | 'euclidean';

export function metricOf({ searchParams }: URL): Metric {
  return searchParams.get('metric') === 'euclidean' ? 'euclidean' : 'cosine';
}

/** A release that knows only cosine distance must refuse a container that has another. */
export const LAYOUT_VERSIONS: Record<Metric, number> = { cosine: 1, euclidean: 2 };

/** Under another metric than the URL's its distances would be misread, so it counts as another store. */
export function stampUnder(metric: Metric, stamp: string, version: number): string {
  return version === LAYOUT_VERSIONS[metric] ? stamp : `${stamp}/${version}`;
}

/** Of two vectors of length 1. */
export function cosineAt(squaredDistance: number): number {
  return 1 - squaredDistance / 2;
}

/** Stands for "never" among expiries, so that one range filters them all. Exact as a double. */
export const NEVER = 2 ** 53 - 1;

/** The vector of a stamp, which is a point outside every space. Cosine distance takes no zero vector. */
export function placeholder(size: number): number[] {
  return Array.from({ length: size }, (_, i) => Number(i === 0));
}

export function wrongSize(container: string): MemveilError {
  return new MemveilError(
    'unavailable',
    `${container} was made for vectors of another size. Run "memveil reindex" to make it anew.`,
  );
}

/** A rebuild empties the container, so one that holds another program's data is never taken over. */
export function notOurs(container: string, variable: string): SetupError {
  return new SetupError(
    `${container} exists, but is not empty or not made for this metric and this embedder's size. Name another in ${variable}.`,
  );
}

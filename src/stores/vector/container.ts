/** Shared by the remote vector adapters. A container is a Qdrant collection or an S3 Vectors index. */
import { MemveilError, SetupError } from '../../platform/errors.js';

/** Returns the size of the embedder's vectors. Called only when a container is created. */
export type VectorSize = () => Promise<number>;

export type Metric = 'cosine' | 'euclidean';

export function metricOf({ searchParams }: URL): Metric {
  return searchParams.get('metric') === 'euclidean' ? 'euclidean' : 'cosine';
}

/** The metric sets the layout version, so that a release which knows only cosine refuses a Euclidean container. */
export const LAYOUT_VERSIONS: Record<Metric, number> = { cosine: 1, euclidean: 2 };

/**
 * Alters the stamp if the container's metric is not the URL's. Its distances would be misread, so it must count as
 * another store.
 */
export function stampForMetric(metric: Metric, stamp: string, version: number): string {
  return version === LAYOUT_VERSIONS[metric] ? stamp : `${stamp}/${version}`;
}

/** The cosine of two unit vectors, from their squared Euclidean distance. */
export function cosineAt(squaredDistance: number): number {
  return 1 - squaredDistance / 2;
}

/** The expiry of a point that never expires, so that one range filter covers all points. Exact as a double. */
export const NEVER = 2 ** 53 - 1;

/** The dummy vector of the point that stores the stamp. It is not zero, because cosine distance refuses that. */
export function placeholderVector(size: number): number[] {
  return Array.from({ length: size }, (_, i) => Number(i === 0));
}

export function wrongSize(container: string): MemveilError {
  return new MemveilError(
    'unavailable',
    `${container} was made for vectors of another size. Run "memveil reindex" to recreate it.`,
  );
}

/** A rebuild empties the container, so one that holds another program's data is never taken over. */
export function foreignContainer(container: string, variable: string): SetupError {
  return new SetupError(
    `${container} exists, but is not empty or not made for this metric and this embedder's size. Name another in ${variable}.`,
  );
}

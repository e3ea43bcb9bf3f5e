/** How a point is written in S3 Vectors, and how a search is put as a filter. */
import type { Blind, SpaceId } from '../../../domain/brands.js';
import { NEVER } from '../container.js';
import type { Point, VectorSearch } from '../port.js';
import type { Entry, Filter } from './bucket.js';

/** A filter may have 100 constraints, of which space and times take four. The ledger checks any further labels. */
const LABELS_PER_FILTER = 96;

/** With the space in the key, no call can reach another space's vector by its id. */
function keyOf(space: SpaceId, id: string): string {
  return `${space}/${id}`;
}

export function keysOf(space: SpaceId, ids: readonly string[]): string[] {
  return ids.map((id) => keyOf(space, id));
}

export function entryOf(space: SpaceId, { id, vector, record, at, expiresAt, labels }: Point): Entry {
  const metadata = { space, record, at, expiresAt: expiresAt ?? NEVER };
  // S3 Vectors refuses an empty list as a metadata value.
  return {
    key: keyOf(space, id),
    vector,
    metadata: labels.length === 0 ? metadata : { ...metadata, labels: labels.map(shortened) },
  };
}

export function filterOf(space: SpaceId, { now, filter: { labels, after, before } }: VectorSearch): Filter {
  return {
    $and: [
      { space: { $eq: space } },
      { expiresAt: { $gt: now } },
      ...(after === undefined ? [] : [{ at: { $gte: after } }]),
      ...(before === undefined ? [] : [{ at: { $lt: before } }]),
      ...labels.slice(0, LABELS_PER_FILTER).map((label) => ({ labels: { $eq: shortened(label) } })),
    ],
  };
}

/** Keeps a label's first 72 bits, so that all of a record's labels fit in the 2 KB of filterable metadata. */
function shortened(label: Blind): string {
  return Buffer.from(label, 'hex').toString('base64url', 0, 9);
}

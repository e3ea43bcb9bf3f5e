import type { Sealed, SpaceId } from '../../../domain/brands.js';
import type { SeqRange } from './records.js';
import type { Space } from './spaces.js';

/** A space's segments fall due each time that its version has grown by this much. */
export const VERSIONS_BETWEEN_SEGMENTS = 64;

export interface StoredSegment extends SeqRange {
  body: Sealed;
}

/** A user's space whose segments should be written. */
export interface SegmentsDue extends Pick<Space, 'id' | 'version' | 'team'> {
  times: number;
}

/**
 * Holds the parts of each space's keyword index. A segment is never out of date: the commit that changes or purges
 * a memory also removes the segment whose range has that memory.
 */
export interface SegmentTable {
  /** The segments that begin at `seq` or later, in order. */
  from(space: SpaceId, seq: number, limit: number): Promise<StoredSegment[]>;
  /**
   * Stores a segment in place of those that it overlaps. It was made from the memories `ids`, read at `space.version`.
   * Returns false and stores nothing if the space is fenced, or if a memory in its range has changed or gone since.
   */
  put(space: Pick<Space, 'id' | 'version'>, segment: StoredSegment, ids: readonly string[]): Promise<boolean>;
  /** The spaces that are neither fenced nor restricted, in order of id. */
  due(afterId: string, limit: number): Promise<SegmentsDue[]>;
  /** A space that has fallen due again since it was listed stays due. */
  markDone(spaces: readonly SegmentsDue[]): Promise<void>;
  /** Removes all segments, and makes every space due. */
  clear(): Promise<void>;
}

import type { Blind, SpaceId } from '../../domain/brands.js';
import type { Edge } from '../../domain/records.js';
import type { Instant } from '../../platform/time.js';
import type { DurableStore } from '../store.js';

/** Entities, and facts as the edges between them. An entity exists only while an edge touches it. */
export interface GraphStore extends DurableStore {
  /** Adds edges or updates them. An edge with an older version than the stored one changes nothing. */
  put(space: SpaceId, edges: readonly GraphEdge[]): Promise<void>;
  /** Follows edges from subject to object. Returns their ids, nearest first and then newest first. */
  walk(space: SpaceId, walk: Walk): Promise<Step[]>;
  remove(space: SpaceId, ids: readonly string[]): Promise<void>;
  removeSpace(space: SpaceId): Promise<void>;
  /** The number of edges in a space, whether or not they are valid or expired. */
  count(space: SpaceId): Promise<number>;
  /** Empties the store for a rebuild. */
  clear(): Promise<void>;
}

export interface GraphEdge extends Edge {
  /** The fact's id. */
  id: string;
  version: number;
  expiresAt: Instant | null;
}

export interface Walk {
  from: readonly Blind[];
  /** If given, only edges with one of these predicates are followed. */
  predicates?: readonly Blind[] | undefined;
  /** The most edges on a path. */
  depth: number;
  /** Only edges that were valid at this time are followed. */
  validAt: Instant;
  /** Edges that have expired by this time are not followed. */
  now: Instant;
  limit: number;
}

export interface Step {
  id: string;
  /** 1 for an edge that leaves a starting entity. */
  depth: number;
}

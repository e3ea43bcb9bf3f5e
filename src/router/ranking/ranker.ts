import { applyLayer, readTrained, type Layer } from '../../models/heads.js';
import type { FeatureTable } from './features.js';

/** Gives each feature its weight for one query. No weight is negative, so each signal has a share of a score. */
export type Ranker = (table: FeatureTable) => Float32Array;

/**
 * Each layer maps a query's traits to the features' weights, before softplus. `training/` fits the layers.
 */
export interface RankerWeights {
  features: string[];
  traits: string[];
  byMeaning: Layer;
  /** For a recall with no vector search. */
  byWords: Layer;
}

export function loadRanker(): Ranker {
  const { byMeaning, byWords } = readTrained('ranker') as RankerWeights;
  return (table) => applyLayer(table.byMeaning ? byMeaning : byWords, table.traits).map(softplus);
}

export function softplus(value: number): number {
  return Math.log1p(Math.exp(value));
}

import { PII_TYPES } from '../../domain/pii.js';
import { PREDICATES } from '../../domain/predicates.js';
import { Phrases } from '../../language/phrases.js';
import type { Recognizer } from '../detect/recognizer.js';
import { ValueFinder } from '../tokens/value-finder.js';

export const ACTIONS = ['tokenise', 'drop', 'keep'] as const;
export type Action = (typeof ACTIONS)[number];

/** What one tenant wants masked, and which predicates it has. */
export interface Policy {
  /** Every type that its tokens can have, with what is done to it. */
  actions: ReadonlyMap<string, Action>;
  /** Values that are never masked. */
  allowed: ValueFinder;
  /** The tenant's own patterns. */
  recognizers: readonly Recognizer[];
  /** The known predicates, with the tenant's own. */
  predicates: ReadonlyMap<string, { single: boolean; description: string }>;
  /** How a question asks for the tenant's own. */
  predicateCues: Phrases<string>;
}

/** An unknown predicate is single-valued. */
export function isSingleValued({ predicates }: Policy, predicate: string): boolean {
  return predicates.get(predicate)?.single ?? true;
}

export type Policies = (tenant: string) => Policy;

export const DEFAULT_POLICY: Policy = {
  actions: new Map(PII_TYPES.map((type) => [type, 'tokenise'])),
  allowed: new ValueFinder(),
  recognizers: [],
  predicates: new Map(Object.entries(PREDICATES)),
  predicateCues: new Phrases([]),
};

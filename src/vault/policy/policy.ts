import { PII_TYPES } from '../../domain/pii.js';
import type { Recognizer } from '../detect/recognizer.js';
import { ValueFinder } from '../tokens/value-finder.js';

export const ACTIONS = ['tokenise', 'drop', 'keep'] as const;
export type Action = (typeof ACTIONS)[number];

/** What one tenant wants masked. */
export interface Policy {
  /** Every type that its tokens can have, with what is done to it. */
  actions: ReadonlyMap<string, Action>;
  /** Values that are never masked. */
  allowed: ValueFinder;
  /** The tenant's own patterns. */
  recognizers: readonly Recognizer[];
}

export type Policies = (tenant: string) => Policy;

export const DEFAULT_POLICY: Policy = {
  actions: new Map(PII_TYPES.map((type) => [type, 'tokenise'])),
  allowed: new ValueFinder(),
  recognizers: [],
};

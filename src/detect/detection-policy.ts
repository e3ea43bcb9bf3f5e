import { ValueFinder } from './known-values/value-finder.js';
import type { Recognizer } from './recognizer.js';

export const ACTIONS = ['tokenise', 'drop', 'keep'] as const;
export type Action = (typeof ACTIONS)[number];

/** The part of a tenant's policy that says what is masked. */
export interface DetectionPolicy {
  /** Every type that the tenant's tokens can have, with what is done to it. */
  actions: ReadonlyMap<string, Action>;
  /** Values that are never masked. */
  allowed: Pick<ValueFinder, 'find'>;
  /** The tenant's own patterns. */
  recognizers: readonly Recognizer[];
  /** Told the type of each value that is masked under this policy. */
  onMasked?: (type: string) => void;
}

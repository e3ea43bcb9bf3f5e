import type { MaskedText } from '../../domain/brands.js';
import { THE_TEAM, THE_USER } from '../../domain/facts.js';
import type { Policy } from '../../policy/policy.js';

/**
 * A fact's subject or predicate, if it is one of the words that memveil or the policy gives the graph. Those are
 * nobody's text, and are never masked, even for a speaker who is called "Test User".
 */
export function asStructure({ predicates }: Policy, word: string): MaskedText | undefined {
  return word === THE_USER || word === THE_TEAM || predicates.has(word) ? (word as MaskedText) : undefined;
}

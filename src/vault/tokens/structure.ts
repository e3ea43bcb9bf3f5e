import type { MaskedText } from '../../domain/brands.js';
import { THE_TEAM, THE_USER } from '../../domain/facts.js';
import type { Policy } from '../../policy/policy.js';

/**
 * Returns the word if it is a built-in subject or a known predicate. Such words are not user content, so they are
 * never masked, even for a speaker called "Test User".
 */
export function asStructure({ predicates }: Policy, word: string): MaskedText | undefined {
  return word === THE_USER || word === THE_TEAM || predicates.has(word) ? (word as MaskedText) : undefined;
}

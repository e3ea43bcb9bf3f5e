/**
 * Finds the stored facts that a claim takes back or ends. The words alone cannot tell: in "I left Ghent",
 * Ghent may be a town or a firm. A "slip" is a value that the speaker gave by mistake.
 */
import type { OpenFact } from '../../domain/facts.js';
import { predicateName, PREDICATES } from '../../domain/predicates.js';
import type { Claim } from '../../language/facts/rules.js';
import { termsOf } from '../../language/terms.js';

/** A claim may also mean a fact of a less likely predicate, if the head gives that predicate these odds. */
const POSSIBLE = { named: 0.01, bare: 0.05 };
const SHORTEST_PART = 3;

/** Of a subject's current facts, the ones that the claim says are no longer true. */
export function endedBy(claim: Claim, facts: readonly OpenFact[], isSingle: boolean): OpenFact[] {
  const { predicate, value, topic } = claim;
  const own = facts.filter((fact) => predicateOf(fact) === predicate);
  const ofTopic = own.filter(({ body }) => topic !== undefined && body.topic === topic);
  if (value === '') return ofTopic.length > 0 ? ofTopic : isSingle || own.length === 1 ? own : [];

  const named = facts.filter(
    (fact) => isPossible(claim, fact, POSSIBLE.named) && namesValue(value, fact.body.value),
  );
  const inPart = own.filter((fact) => namesPart(partsOf(value), partsOf(fact.body.value)));
  // "I sold my car" names no fact by its value, so the topic decides.
  return [named, inPart, claim.denied ? [] : ofTopic].find(({ length }) => length > 0) ?? [];
}

/** Of the facts from the speaker's last turn, the one that a bare value corrects. */
export function slipOf(claim: Claim, recent: readonly OpenFact[]): OpenFact | undefined {
  const oddsOf = (fact: OpenFact): number => claim.odds?.[predicateOf(fact)] ?? 0;
  const possible = recent.filter((fact) => isPossible(claim, fact, POSSIBLE.bare));
  const [best, second] = possible.toSorted((a, b) => oddsOf(b) - oddsOf(a));
  // After "I am allergic to nuts and eggs", nothing shows which of the two was the slip.
  return best && second && predicateOf(best) === predicateOf(second) ? undefined : best;
}

export function predicateOf({ body }: OpenFact): string {
  return predicateName(body.predicate);
}

/** True if either value has all the words of the other: "the Octavia" names a Skoda Octavia. */
export function namesValue(mentioned: string, stored: string): boolean {
  const covers = (whole: string, part: string): boolean => {
    const terms = termsOf(whole);
    const words = part
      .split(/\s+/)
      .map((word) => termsOf(word))
      .filter(({ length }) => length > 0);
    return words.length > 0 && words.every((own) => own.some((term) => terms.includes(term)));
  };
  return (
    mentioned.toLowerCase() === stored.toLowerCase() || covers(stored, mentioned) || covers(mentioned, stored)
  );
}

export function partsOf(text: string): string[] {
  return termsOf(text).filter(({ length }) => length >= SHORTEST_PART);
}

/**
 * Matches parts of words: "the nut thing" names peanuts, and so does a compound that begins with the value.
 */
export function namesPart(mentioned: readonly string[], stored: readonly string[]): boolean {
  return mentioned.some((own) => stored.some((term) => term.endsWith(own) || own.startsWith(term)));
}

function isPossible({ predicate, odds }: Claim, fact: OpenFact, least: number): boolean {
  const own = predicateOf(fact);
  return own === predicate || (odds?.[own in PREDICATES ? own : 'detail'] ?? 0) >= least;
}

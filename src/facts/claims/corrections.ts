/** Which stored facts a claim takes back or ends. The words alone cannot say: "I left Ghent" may be a town or a firm. */
import type { OpenFact } from '../../domain/facts.js';
import { predicateName, PREDICATES } from '../../domain/predicates.js';
import type { Claim } from '../../language/fact-rules.js';
import { termsOf } from '../../language/terms.js';

/** A fact of another predicate than the likeliest is meant if the head gives that one such odds. */
const POSSIBLE = { named: 0.01, bare: 0.05 };
const SHORTEST_PART = 3;

/** Of a subject's current facts, those that a claim says hold no longer. */
export function endedBy(claim: Claim, facts: readonly OpenFact[], isSingle: boolean): OpenFact[] {
  const { predicate, value, topic } = claim;
  const own = facts.filter((fact) => predicateOf(fact) === predicate);
  const ofTopic = own.filter(({ body }) => topic !== undefined && body.topic === topic);
  if (value === '') return ofTopic.length > 0 ? ofTopic : isSingle || own.length === 1 ? own : [];

  const named = facts.filter(
    (fact) => isPossible(claim, fact, POSSIBLE.named) && namesValue(value, fact.body.value),
  );
  const inPart = own.filter((fact) => namesPart(partsOf(value), partsOf(fact.body.value)));
  // "I sold my car" names none by its value.
  return [named, inPart, claim.denied ? [] : ofTopic].find(({ length }) => length > 0) ?? [];
}

/** Of the facts of the speaker's last turn, the one that a bare value corrects. */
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

/** One has all the words of the other: "the Octavia" names a Skoda Octavia. */
export function namesValue(mentioned: string, stored: string): boolean {
  const covers = (whole: string, part: string): boolean => {
    const terms = termsOf(whole);
    const words = part
      .split(/\s+/)
      .map((word) => termsOf(word))
      .filter(({ length }) => length > 0);
    return words.length > 0 && words.every((own) => own.some((term) => terms.includes(term)));
  };
  return mentioned.toLowerCase() === stored.toLowerCase() || covers(stored, mentioned) || covers(mentioned, stored);
}

export function partsOf(text: string): string[] {
  return termsOf(text).filter(({ length }) => length >= SHORTEST_PART);
}

/** "The nut thing" is the peanuts, and «Nussallergie» the nuts. */
export function namesPart(mentioned: readonly string[], stored: readonly string[]): boolean {
  return mentioned.some((own) => stored.some((term) => term.endsWith(own) || own.startsWith(term)));
}

function isPossible({ predicate, odds }: Claim, fact: OpenFact, least: number): boolean {
  const own = predicateOf(fact);
  return own === predicate || (odds?.[own in PREDICATES ? own : 'detail'] ?? 0) >= least;
}

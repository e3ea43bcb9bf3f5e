/** The head judges each span alone. This file reconciles a message's spans with those of the turn before. */
import { PREDICATES } from '../../domain/predicates.js';
import { saysAlso } from '../../language/facts/values.js';
import type { FactSpan } from '../../models/fact-spans.js';
import { namesValue } from './corrections.js';

/**
 * The stance odds from which a value of the turn before counts as gone. The stance is the only evidence.
 * Losing an allergy or an access need does most harm, so those need higher odds.
 */
const SURELY_GONE = { usual: 0.6, vital: 0.85, unnamed: 0.85 };
/**
 * A value may replace an old value if the head gives it the old value's label with these odds. A bare value
 * ("no, York") shows less of its label, so it needs lower odds.
 */
const SAME_MATTER = { stated: 0.1, bare: 0.01 };

/** `gone` are the spans of the turn before that have ended or were never true, and `spans` are the message's own. */
export function alignWithEarlierTurn<Span extends FactSpan>(
  earlier: readonly Span[],
  spans: readonly Span[],
  message: string,
  valueOf: (span: Span) => string,
): { gone: Span[]; spans: readonly Span[] } {
  const isSame = (a: Span, b: Span): boolean => namesValue(valueOf(a), valueOf(b));
  // If the date is taken back, so is the plan that was announced for it.
  const date = earlier.find((span) => span.label === 'when' && isGone(span));
  const doubted = earlier
    .map((span) =>
      date && span.stance === 'future' ? { ...span, stance: date.stance, stanceOdds: date.stanceOdds } : span,
    )
    .filter((span) => span.label !== 'when' && isGone(span));

  // "And a cat too" adds to what was said.
  if (saysAlso(message) && doubted.some((old) => !isSingle(old)) && spans.some(isOffered))
    return {
      gone: doubted.filter((old) => spans.some((span) => isGone(span) && isSame(old, span))),
      spans: spans.map((span) => (span.stance === 'meant' ? { ...span, stance: 'holds' } : span)),
    };

  // A message that speaks of one of the turn's facts leaves the others alone.
  const touched = earlier.filter((old) => spans.some(({ label }) => label === old.label));
  const gone = doubted.filter((old) =>
    touched.length > 0 ? touched.includes(old) : isGoneUnnamed(old, spans),
  );

  const [old, another] =
    gone.length > 0 ? gone : touched.filter((own) => isSingle(own) && own.stance === 'holds');
  if (!old || another || old.stance === 'no' || isLink(old)) return { gone, spans };
  const [successor] = spans
    .filter((span) => isOffered(span) && mayReplace(old, span) && !isSame(old, span))
    .toSorted((a, b) => b.confidence - a.confidence);
  if (!successor) return { gone, spans };

  // The old and the new span support each other, which raises the confidence. Naming the old value again does
  // not bring it back.
  const vouched = {
    ...successor,
    confidence: Math.max(successor.confidence, (successor.confidence + old.confidence) / 2),
  };
  const rest = spans.filter((span) => span !== successor && !(isOffered(span) && isSame(old, span)));
  if (gone.length === 0) return { gone, spans: [...rest, vouched] };
  // As a bare correction, the new value takes the stored fact's subject and predicate. A value that was bare
  // from the start needs such a fact: "weather in Leeds?" and "no, I meant York" state nothing.
  const bare = { ...vouched, stance: 'meant', label: old.label, whose: 'user' };
  const stands =
    successor.stance !== 'meant' && successor.label === old.label && successor.whose === old.whose;
  return { gone, spans: [...rest, ...(stands ? [vouched] : []), bare] };
}

export function isLink({ label }: FactSpan): boolean {
  return ['partner', 'child', 'relative', 'pet'].includes(label);
}

function isGone({ label, stance, stanceOdds }: FactSpan): boolean {
  const least = label === 'allergic_to' || label === 'access_need' ? SURELY_GONE.vital : SURELY_GONE.usual;
  return ['wrong', 'no', 'ended'].includes(stance) && stanceOdds >= least;
}

/** "We replaced the router" sounds like an ending, but does not end the town that the turn before named. */
function isGoneUnnamed(old: FactSpan, spans: readonly FactSpan[]): boolean {
  if (spans.some((span) => isOffered(span) && mayReplace(old, span))) return true;
  const statesOther = spans.some(({ stance, label }) => stance === 'holds' && label !== 'when');
  return !statesOther && (old.stance !== 'ended' || old.stanceOdds >= SURELY_GONE.unnamed);
}

function isOffered({ stance, whose }: FactSpan): boolean {
  return ['holds', 'fix', 'meant'].includes(stance) && whose !== 'other';
}

function isSingle({ label }: FactSpan): boolean {
  return label === 'detail' || (label !== 'key' && label !== 'when' && PREDICATES[label].single);
}

function mayReplace(old: FactSpan, { labels, stance }: FactSpan): boolean {
  return labels[old.label] >= (stance === 'meant' ? SAME_MATTER.bare : SAME_MATTER.stated);
}

/** The head judges each span by itself. Here the spans of a message and of the turn before it are made to agree. */
import { PREDICATES } from '../../domain/predicates.js';
import { saysAlso } from '../../language/fact-values.js';
import type { FactSpan } from '../../models/fact-spans.js';
import { namesValue } from './corrections.js';

/** Nothing but its stance says that a value of the turn before is gone. Losing an allergy or an access need does most harm. */
const SURELY_GONE = { usual: 0.6, vital: 0.85, unnamed: 0.85 };
/** A value may take another's place if the head gives it that one's label with such odds. A bare one shows less of its label. */
const SAME_MATTER = { stated: 0.1, bare: 0.01 };

/** `gone` are the spans of the turn before that have ended or were never true, and `spans` are the message's own. */
export function alignWithEarlierTurn<Span extends FactSpan>(
  earlier: readonly Span[],
  spans: readonly Span[],
  message: string,
  valueOf: (span: Span) => string,
): { gone: Span[]; spans: readonly Span[] } {
  const isSame = (a: Span, b: Span): boolean => namesValue(valueOf(a), valueOf(b));
  // An announcement falls with its date.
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

  // The two vouch for each other, and naming the old value once more does not bring it back.
  const vouched = {
    ...successor,
    confidence: Math.max(successor.confidence, (successor.confidence + old.confidence) / 2),
  };
  const rest = spans.filter((span) => span !== successor && !(isOffered(span) && isSame(old, span)));
  if (gone.length === 0) return { gone, spans: [...rest, vouched] };
  // As a bare correction it takes the stored fact's subject and predicate. If it was one to begin with, it needs such a fact:
  // "weather in Leeds?" and "no, I meant York" state nothing.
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

/** "We replaced the router" sounds like an ending, but not that of the town in the turn before. */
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

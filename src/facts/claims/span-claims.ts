/** Converts the spans that the head found in one message into claims. */
import { predicateName, type KnownPredicate } from '../../domain/predicates.js';
import { calledBy, type Claim, type Companion } from '../../language/facts/rules.js';
import {
  animalOfBreed,
  inDictionaryForm,
  namesSecret,
  saysAlso,
  topicOf,
} from '../../language/facts/values.js';
import { periodsTold } from '../../language/time/period.js';
import type { FactSpan, Stance } from '../../models/fact-spans.js';
import type { Instant } from '../../platform/time.js';
import type { Restored } from '../../vault/tokens/restored.js';
import { alignWithEarlierTurn, isLink } from './across-turns.js';

/** `own` is set if the span matches the examples of one of the tenant's own predicates. */
type Span = FactSpan & { own?: { predicate: string; confidence: number } | undefined };

/** The head's input. The speaker's previous turn ends at `earlierEnd`. The message starts at `from`. */
export interface HeadInput {
  restored: Restored;
  earlierEnd: number;
  from: number;
}

const LONGEST_VALUE = 120;
/** How many characters before a value may say what sort of thing it is. */
const LEAD = 40;
const SURELY_DISOWNED = 0.85;

/** What each stance adds to a claim. A stance that is not listed makes no claim. */
const EFFECTS: Partial<Record<Stance, Partial<Claim>>> = {
  holds: {},
  fix: { corrects: 'slip' },
  meant: { corrects: 'bare' },
  wrong: { ended: true, denied: true },
  ended: { ended: true },
  over: { ended: true, value: '' },
  future: {},
};

export function claimsOfSpans(
  found: readonly Span[],
  { restored, earlierEnd, from }: HeadInput,
  at: Instant,
): Claim[] {
  const earlier = found.filter(({ end }) => end <= earlierEnd);
  const valueOf = (span: Span): string => valueIn(restored, span);
  const own = found.filter(({ start }) => start >= from);
  const { gone, spans } = alignWithEarlierTurn(earlier, own, restored.text.slice(from), valueOf);
  const nearest = (to: Span, is: (span: Span) => boolean): Span | undefined =>
    spans.filter(is).toSorted((a, b) => distance(a, to) - distance(b, to))[0];
  const isKinName = ({ label, whose }: Span): boolean => label === 'name' && whose === 'kin';
  const nouns = spans.filter(isLink);
  const breeds = spans.filter(({ label }) => label === 'breed');
  // This message may not use a token from the turn before.
  const antecedents = earlier.filter((span) => isLink(span) && !valueOf(span).includes('['));

  /** The relative or pet that `span` is about: the last noun before it, or else the first after it. */
  function bearerOf(span: Span): Span | undefined {
    const isRestated = earlier.some(({ label, whose }) => label === span.label && whose === 'kin');
    const choices = [nouns, isRestated ? antecedents : [], breeds, spans.filter(isKinName), antecedents];
    const among = choices.find(({ length }) => length > 0) ?? [];
    return among.findLast(({ start }) => start <= span.start) ?? among[0];
  }

  function companionOf(bearer: Span): Companion {
    if (isKinName(bearer)) return calledBy(valueOf(bearer));
    const named = nearest(bearer, (span) => isKinName(span) && bearerOf(span) === bearer);
    const name = named && named.confidence >= 0.5 ? valueOf(named) : undefined;
    if (bearer.label !== 'breed')
      return {
        noun: valueOf(bearer),
        link: bearer.label as KnownPredicate,
        name,
        ofTurnBefore: bearer.start < from,
      };
    return { noun: animalOfBreed(valueOf(bearer), restored.text) ?? valueOf(bearer), link: 'pet', name };
  }

  function predicateOf(span: Span): string | undefined {
    if (span.own) return span.own.predicate;
    if (span.label !== 'detail' || span.stance === 'meant') return span.label;
    const key = nearest(span, ({ label }) => label === 'key');
    const name = key && distance(key, span) <= LEAD ? inDictionaryForm(restored.masked(key), 'plan') : '';
    return /^[\p{L}\d -]+$/u.test(name) && !namesSecret(name) ? predicateName(name) : undefined;
  }

  /** An announcement takes effect only if it has a date in the future. */
  function dateOf(span: Span): Instant | undefined {
    const when = nearest(span, ({ label }) => label === 'when');
    return (
      when &&
      periodsTold(restored.text.slice(when.start, when.end), at, 'ahead').find((period) => period.from > at)
        ?.from
    );
  }

  const claims = spans.flatMap((span): Claim[] => {
    const { label, stance, whose, labels: odds } = span;
    const [effect, predicate, value] = [EFFECTS[stance], predicateOf(span), valueOf(span)];
    if (!effect || predicate === undefined || whose === 'other' || label === 'key' || label === 'when')
      return [];
    if (value.length > LONGEST_VALUE || value.includes('[SECRET') || !/[\p{L}\d]/u.test(value)) return [];
    const date = stance === 'future' ? dateOf(span) : undefined;
    if (stance === 'future' && date === undefined) return [];
    const confidence = Math.round(100 * (span.own ?? span).confidence) / 100;
    const claim = {
      predicate,
      value,
      odds,
      confidence,
      ...(date !== undefined && { from: date }),
      ...effect,
    };

    if (isLink(span)) {
      if (whose === 'kin') return [];
      return [stance === 'over' ? claim : { ...claim, about: companionOf(span), predicate: '', value: '' }];
    }
    const before = restored.text.slice(Math.max(from, span.start - LEAD), span.start);
    const topic = effect.ended || !saysAlso(before) ? topicOf(predicate, value, before) : undefined;
    if (whose === 'user' && (label !== 'breed' || stance === 'meant')) return [{ ...claim, topic }];

    const bearer = bearerOf(span);
    // A bare correction finds its subject in the turn before.
    if (!bearer || (bearer === span && stance === 'meant')) return stance === 'meant' ? [claim] : [];
    const about = companionOf(bearer);
    if (bearer.whose === 'other' || (isLink(bearer) && !isTheUsers(bearer, span))) return [];
    if (!isKinName(span) || claim.corrects || about.ofTurnBefore) return [{ ...claim, about, topic }];
    // A name is claimed together with its noun. Alone, a name can only say that its bearer is gone.
    return bearer === span && stance === 'ended' ? [{ ...claim, about, predicate: '', value: '' }] : [];
  });
  return [...gone.map((span) => takenBack(span, valueOf(span))), ...claims];
}

/** The claim that a value of the turn before has ended, or was never true. */
function takenBack({ label, stance, labels: odds, confidence, own }: Span, value: string): Claim {
  const denied = stance !== 'ended';
  return {
    predicate: own?.predicate ?? label,
    value,
    odds,
    confidence,
    ended: true,
    denied,
    ofTurnBefore: true,
  };
}

function valueIn(restored: Restored, span: FactSpan): string {
  return inDictionaryForm(restored.masked(span).replace(/^["'«„“‘\s]+|["'»“”’.,;:!?\s]+$/g, ''), span.label);
}

/** The values that look like statements, but that the message surely does not state of the user today. */
export function disownedIn(spans: readonly FactSpan[], { restored, from }: HeadInput): string[] {
  return spans
    .filter(
      ({ start, stance, confidence }) => start >= from && !EFFECTS[stance] && confidence >= SURELY_DISOWNED,
    )
    .map((span) => valueIn(restored, span));
}

/** A fact about a relative or pet also claims that the user has them. */
function isTheUsers(bearer: Span, of: Span): boolean {
  return (
    bearer.whose === 'user' &&
    (['holds', 'fix'].includes(bearer.stance) || bearer.stance === of.stance) &&
    bearer.stance !== 'ended'
  );
}

function distance(a: Span, b: Span): number {
  return Math.max(0, a.start - b.end, b.start - a.end);
}

import type { KnownValues } from '../../detect/known-values/known-values.js';
import type { MaskedText } from '../../domain/brands.js';
import type { Claim } from '../../language/facts/rules.js';
import { isSmallTalk } from '../../language/small-talk.js';
import { factSpansIn, lastQuestionIn, leadOf, LONGEST } from '../../models/fact-spans.js';
import { isOutage } from '../../platform/errors.js';
import { itemAt } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { LONGEST_READ } from '../../understanding/apply-heads.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { Restored } from '../../vault/tokens/restored.js';
import { ownPredicatesOf } from './own-predicates.js';
import { claimsByRules } from './rule-claims.js';
import { claimsOfSpans, disownedIn, type HeadInput } from './span-claims.js';

export interface Utterance {
  text: MaskedText;
  at: Instant;
  /** What the other side said last, masked or not. */
  question: string | undefined;
  /** The speaker's previous turn, if the message may depend on it. */
  earlier: MaskedText | undefined;
}

/**
 * Reads what each message says of its speaker. Uses the head, or the rules if the encoder is missing or down.
 */
export async function readClaims(
  services: Services,
  space: Pick<OpenSpace, 'values' | 'policy'>,
  utterances: readonly Utterance[],
): Promise<Claim[][]> {
  try {
    if (services.encoder?.problem() === null)
      return (await readByHead(services, space, utterances)).map(({ claims }) => claims);
  } catch (error) {
    if (!isOutage(error)) throw error;
  }
  return mapWithPauses(utterances, ({ text }) => claimsByRules(text));
}

/** The head reads each message unmasked, because a town or a firm may have been masked as a name. */
export async function readByHead(
  { encoder, heads }: Services,
  { values, policy }: Pick<OpenSpace, 'values' | 'policy'>,
  utterances: readonly Utterance[],
): Promise<{ claims: Claim[]; disowned: string[] }[]> {
  const readable = utterances.flatMap((utterance, index) =>
    utterance.text.length > LONGEST_READ || isIdle(utterance)
      ? []
      : [{ ...utterance, index, message: headInputOf(utterance, values) }],
  );
  const results = utterances.map(() => ({ claims: [] as Claim[], disowned: [] as string[] }));
  if (!encoder || readable.length === 0) return results;

  const own = await ownPredicatesOf(policy, encoder, heads.facts.calibration);
  const passes = await encoder.readTokens(
    readable.map(({ message }) => message.restored.text),
    { head: heads.facts.file, withStates: own !== undefined },
  );
  for (const [i, { index, at, message }] of readable.entries()) {
    const pass = itemAt(passes, i);
    const spans = factSpansIn(message.restored.text, pass, heads.facts.calibration).map((span) => ({
      ...span,
      own: own?.(span, pass),
    }));
    results[index] = { claims: claimsOfSpans(spans, message, at), disowned: disownedIn(spans, message) };
  }
  return results;
}

/** "No" says nothing by itself, but may take back the turn before. */
function isIdle({ text, earlier }: Utterance): boolean {
  return text === '' || (earlier === undefined && isSmallTalk(text));
}

function headInputOf({ text, earlier: whole, question = '' }: Utterance, values: KnownValues): HeadInput {
  const own = values.restore(text);
  const isCut = whole !== undefined && whole.length > LONGEST.earlier;
  const earlier = isCut ? whole.slice(0, Math.max(0, whole.lastIndexOf(' ', LONGEST.earlier))) : whole;
  const asked = own.length <= LONGEST.answer ? lastQuestionIn(values.restore(question)) : undefined;
  const restored = new Restored(leadOf(earlier, asked) + text, values);
  return {
    restored,
    earlierEnd: values.restore(earlier ?? '').length,
    from: restored.text.length - own.length,
  };
}

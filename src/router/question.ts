import type { Detection } from '../detect/detector.js';
import type { KnownValues } from '../detect/known-values/known-values.js';
import type { MaskedText } from '../domain/brands.js';
import { formatToken, numberedTokensIn } from '../domain/tokens.js';
import { phrasesOfAll } from '../language/languages.js';
import { periodIn, type Period } from '../language/time/period.js';
import { termsOf } from '../language/terms.js';
import { wordsIn, type Word } from '../language/words.js';
import { distinct } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { maskQuery, type TokenSpan } from '../vault/tokens/masking.js';

/** One thing that a query is about: a word, or a masked value. */
export interface Concept {
  /** A match of any of these terms is a match of the concept. */
  terms: string[];
  /** The index of its first word in the query. */
  word: number;
  /** A masked value's text in the query. It never leaves the process. */
  spelling?: string;
  isPerson?: boolean;
}

/** A query's words, concepts and period. */
export interface Question {
  /** The only form of the query that may leave the process. */
  masked: MaskedText;
  words: readonly Word[];
  concepts: Concept[];
  period: Period | undefined;
  asksWhen: boolean;
  asksAssistant: boolean;
  isFollowUp: boolean;
}

const FILLER = phrasesOfAll(({ questions }) => questions?.filler);
const ASKING_WHEN = phrasesOfAll(({ questions }) => questions?.askingWhen);
const ASKING_ASSISTANT = phrasesOfAll(({ questions }) => questions?.askingAssistant);

const MOST_WORDS = 300;
const MOST_CONCEPTS = 48;

/**
 * Reads a query once, with the earlier turns that it depends on. `questionFor` expresses the query in the
 * tokens of one space's vault.
 */
export async function readQuestion(
  asked: string,
  earlier: readonly string[],
  detection: Detection,
  when: { now: Instant; timeZone: string },
): Promise<{ masked: MaskedText; questionFor: (known: KnownValues) => Question }> {
  const query = [asked, ...earlier].join('\n');
  const { text: masked, spans } = await maskQuery(query, detection);
  const words = wordsIn(query).slice(0, MOST_WORDS);
  const period = periodIn(asked, when.now, when.timeZone);
  const filler = FILLER.all(words);
  const tokens = [...query.matchAll(/\[[A-Z_]+_[\d.]+\]/g)].map(({ 0: token, index }) => ({
    start: index,
    end: index + token.length,
    token,
    type: '',
  }));
  const values = [...spans, ...tokens];
  const opening = query.slice(0, 200);

  const conceptsFor = (known: KnownValues): Concept[] =>
    words.flatMap((word, at): Concept[] => {
      if (period && period.start <= word.start && word.end <= period.end) return [];
      const span = values.find(({ start, end }) => start < word.end && word.start < end);
      if (span) return (words[at - 1]?.end ?? 0) <= span.start ? [valueConcept(query, span, at, known)] : [];
      const skipped = filler.some(({ from, to }) => from <= at && at < to);
      const terms = skipped ? [] : termsOf(word.text, opening);
      return terms.length > 0 ? [{ terms, word: at }] : [];
    });

  const questionFor = (known: KnownValues): Question => {
    const concepts = new Map(conceptsFor(known).map((concept) => [concept.terms.join(), concept]));
    return {
      masked,
      words,
      concepts: [...concepts.values()].slice(0, MOST_CONCEPTS),
      period,
      asksWhen: ASKING_WHEN.at(words, 0) !== undefined,
      asksAssistant: ASKING_ASSISTANT.all(words).length > 0,
      isFollowUp: earlier.length > 0,
    };
  };
  return { masked, questionFor };
}

/**
 * Masking must not cost recall. So a value is searched for by its token, and by the tokens of everyone with
 * that name. Its plain words are searched for too, for records that were written before the vault learnt it.
 */
function valueConcept(
  query: string,
  { start, end, token, type }: TokenSpan,
  word: number,
  values: KnownValues,
): Concept {
  const spelling = values.restore(query.slice(start, end));
  const isPerson = /^\[(?:TEAM_)?PERSON/.test(token);
  const bearers = isPerson
    ? wordsIn(spelling)
        .slice(0, 1)
        .flatMap(({ text }) => values.bearersOf(text))
    : [];
  const own = type === '' ? numberedTokensIn(token) : [values.lookUp(type, spelling) ?? []].flat();
  const tokens = [...own, ...bearers.map((number) => values.tokenOf('PERSON', number))];
  const ownWords = isPerson || tokens.length === 0 ? termsOf(spelling) : [];
  return {
    terms: distinct([...tokens.map((found) => formatToken({ ...found, variant: 0 })), ...ownWords]),
    word,
    spelling,
    isPerson,
  };
}

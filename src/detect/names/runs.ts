import { hasEnding, isNominativeNoun } from '../../language/alphabets.js';
import { patternOfAll, wordsOfAll } from '../../language/languages.js';
import { Is } from '../../language/lexicon.js';
import { isMistyped } from '../../language/typos.js';
import { actsAfter, isDesignator, isLeadWord, leadUpTo, type LeadUp } from './context.js';
import type { NameReader } from './name-reader.js';
import { isPatronymic } from './word-kinds.js';

const STATES = wordsOfAll(({ cues }) => cues?.states);
const LEADING_PARTICLES = wordsOfAll(({ names }) => names?.leadingParticles);
const STRONG_COPULAS = wordsOfAll(({ names }) => names?.strongCopulas);
const CONJUNCTIONS = wordsOfAll(({ names }) => names?.conjunctions);
const BEFORE_FULL_NAME = wordsOfAll(({ names }) => names?.beforeFullName);
const PATRONYMIC_WORDS = wordsOfAll(({ names }) => names?.patronymicWords);
const DESCRIPTIVE = new RegExp(`${patternOfAll(({ names }) => names?.descriptiveEndings)}$`);

const MOST_WORDS = 6;

/** Words in a row that could be one name. */
export interface Run {
  /** The index of the first word, and of the word after the last. */
  from: number;
  to: number;
  /** The indexes of its words, without initials and particles. */
  parts: number[];
  leadUp: LeadUp;
  /** The words before or after the run treat it as a person. */
  hinted: boolean;
}

/** How surely a run is a name. `sure` needs no model, `likely` stands unless a model objects, and `possible` needs a model to agree. */
export type Certainty = 'sure' | 'likely' | 'possible';

/** The longest run that begins at a word. */
export function runAt(words: NameReader, from: number): Run | undefined {
  const to = mayBegin(words, from) ? runEnd(words, from) : from;
  if (to === from) return undefined;
  const parts = Array.from({ length: to - from }, (_, i) => from + i).filter(
    (at) => !words.isInitial(at) && !(words.isParticle(at) && at < to - 1),
  );
  const leadUp = leadUpTo(words.scan, from);
  return { from, to, parts, leadUp, hinted: leadUp === 'hint' || actsAfter(words.scan, to) };
}

export function hasInitialOrParticle({ from, to, parts }: Run): boolean {
  return parts.length < to - from;
}

function runEnd(words: NameReader, from: number): number {
  const opensOnly = words.isInitial(from) || words.isParticle(from);
  const cased = opensOnly || words.isCased(from);
  let end = opensOnly ? from : from + 1;

  for (let at = from + 1; at - from < MOST_WORDS && words.isJoined(at); at++) {
    if (words.isInitial(at)) {
      // Russian puts initials after the surname too, and "my name is john f" ends with one.
      if (end > from && (words.isInflected(at) || (!cased && !words.isJoined(at + 1)))) end = at + 1;
    } else if (words.isParticle(at) && (!cased || words.hasCapital(at + 1) || words.isParticle(at + 1)))
      continue;
    else if (cased ? continuesCased(words, from, at) : continuesUncased(words, from, at)) end = at + 1;
    else break;
  }
  return end;
}

/** Whether a name must begin at a word: after "my name is", or at the start of the answer to "your name?". */
export function isIntroduced({ scan }: NameReader, at: number): boolean {
  return leadUpTo(scan, at) === 'introduction' || (scan.asked.includes('PERSON') && scan.pastLinks(0) >= at);
}

function mayBegin(words: NameReader, at: number): boolean {
  const { scan } = words;
  if (words.isInitial(at)) return words.hasCapital(at);
  if (
    words.isParticle(at) &&
    words.isCased(at + 1) &&
    (words.hasCapital(at) || LEADING_PARTICLES.has(words.folded(at)))
  )
    return true;
  if (
    words.is(at, 'never') ||
    words.folded(at).length < 2 ||
    (isLeadWord(scan, at) && !words.is(at, 'given'))
  )
    return false;
  if (words.isCue(at) && !words.has(at, Is.Familiar)) return false;
  if (words.is(at, 'given', 'family', 'wordGiven', 'unknown')) return true;
  if (
    words.is(at, 'wordFamily') &&
    (words.isCased(at) || !words.has(at, Is.Common) || words.has(at, Is.Familiar))
  )
    return true;
  if (
    words.is(at, 'word') &&
    !words.isInflected(at) &&
    words.isCased(at) &&
    !words.isCased(at + 1) &&
    !words.isCue(at)
  )
    return true;
  if (
    words.isInflected(at) &&
    words.isCased(at) &&
    !scan.startsSentence(at) &&
    words.is(at, 'word') &&
    words.isCased(at + 1)
  )
    return words.is(at + 1, 'family');
  return isIntroduced(words, at) && mayBeOddName(words, at);
}

/** After "my name is" even a common word is a name, but not in "my name is spelled wrong" or "my name changed". */
function mayBeOddName(words: NameReader, at: number): boolean {
  const { scan } = words;
  if (words.isCue(at) || STATES.has(words.folded(at))) return false;
  if (words.is(at, 'thing') || words.hasCapital(at)) return at > 0 || !words.is(at, 'word');
  if (words.isInflected(at))
    return words.is(at, 'wordFamily') || (at > 0 && isNominativeNoun(words.folded(at)));
  if (DESCRIPTIVE.test(words.folded(at))) return words.is(at, 'wordFamily');
  const copula = STRONG_COPULAS.has(words.folded(at - 1)) || /[:=]/.test(scan.gap(at));
  return (
    (copula && !words.has(at, Is.Common)) ||
    ((copula || words.is(at, 'wordFamily')) && (closesAfter(words, at) || !words.is(at + 1, 'word', 'never')))
  );
}

/** Nothing follows a word but "and", a number or the cue of another value. */
function closesAfter(words: NameReader, at: number): boolean {
  return (
    !words.isJoined(at + 1) ||
    CONJUNCTIONS.has(words.folded(at + 1)) ||
    words.isNumber(at + 1) ||
    words.isCue(at + 1)
  );
}

function continuesCased(words: NameReader, from: number, at: number): boolean {
  if (!words.hasCapital(at) || words.folded(at).length < 2 || isDesignator(words.scan, at)) return false;
  const afterGiven =
    words.is(at - 1, 'given') || (words.isInitial(at - 1) && at - 1 > from) || words.isParticle(at - 1);
  // Capitals after a first name are the French way to write a surname. Elsewhere they are an abbreviation.
  if (!words.isCased(at))
    return words.is(at, 'family', 'given') || (afterGiven && words.folded(at).length > 3);
  // An inflected language capitalises only names, so two capitalised words belong together.
  if (words.isInflected(at)) return !words.is(at, 'thing', 'never') || afterGiven;
  if (words.is(at, 'never')) return false;
  return (
    !words.is(at, 'word', 'thing') || afterGiven || words.scan.gap(at) === '-' || isIntroduced(words, from)
  );
}

function continuesUncased(words: NameReader, from: number, at: number): boolean {
  const folded = words.folded(at);
  if (words.is(at, 'never') || folded.length < 2 || words.isCased(at)) return false;
  if (words.isCue(at) && !words.has(at, Is.Familiar)) return false;
  if (words.is(at, 'given')) return true;
  if (isLeadWord(words.scan, at)) return false;
  if (words.is(at, 'family')) return true;
  if (words.isInflected(at)) return continuesInflected(words, from, at);
  if (words.is(at, 'unknown'))
    return folded.length > 2 && /[aeiouy]/.test(folded) && (words.is(at - 1, 'given') || !isMistyped(folded));
  if (words.is(at, 'wordGiven', 'wordFamily') && !words.has(at, Is.Common)) return true;
  // Any word can be a surname, when a first name comes before it and nothing but "and" or a number after it.
  if (words.is(at, 'wordFamily') && words.has(at, Is.Familiar) && words.is(at - 1, 'given')) return true;
  const opens =
    from === 0 ||
    leadUpTo(words.scan, from) === 'introduction' ||
    BEFORE_FULL_NAME.has(words.folded(from - 1));
  const afterName =
    words.is(from, 'given') ||
    (words.is(from, 'wordGiven', 'unknown') &&
      (!words.is(at, 'word') || (isIntroduced(words, from) && !words.has(at, Is.Common))));
  return opens && afterName && at - from <= 2 && closesAfter(words, at);
}

function continuesInflected(words: NameReader, from: number, at: number): boolean {
  const folded = words.folded(at);
  if (isPatronymic(words.folded(at + 1)) || isPatronymic(folded)) return !words.is(at, 'word');
  if (PATRONYMIC_WORDS.has(folded)) return true;
  const afterName = words.is(at - 1, 'given', 'family');
  if (words.is(at, 'unknown'))
    return (
      afterName &&
      folded.length > 3 &&
      (words.is(at - 1, 'given') || closesAfter(words, at) || words.is(at + 1, 'never'))
    );
  if (words.is(at, 'wordGiven')) return words.is(at - 1, 'family');
  if (
    afterName &&
    hasEnding(folded, 'surname') &&
    (words.is(at, 'wordFamily') || isPatronymic(words.folded(at - 1)))
  )
    return true;
  return (
    words.is(at, 'wordFamily') &&
    (isIntroduced(words, from) || closesAfter(words, at) || isPatronymic(words.folded(at - 1)))
  );
}

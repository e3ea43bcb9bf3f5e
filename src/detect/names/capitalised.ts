/** Judges a run in which some word is capitalised. */
import { readingsOf } from '../../language/alphabets.js';
import { patternOfAll, wordsOfAll } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { isBareAnswer } from './bare-answer.js';
import { isDesignator, readsAsName } from './context.js';
import type { NameReader } from './name-reader.js';
import { hasInitialOrParticle, type Certainty, type Run } from './runs.js';
import type { WordKind } from './word-kinds.js';

const AFTER_SURNAME = wordsOfAll(({ names }) => names?.afterSurname);
const PAST_TENSE = new RegExp(`${patternOfAll(({ names }) => names?.pastEndings)}$`);

export function judgeCapitalised(words: NameReader, run: Run): Certainty | undefined {
  if (namesPlaceOrThing(words, run)) return undefined;
  const isAgainst = run.leadUp === 'against';
  if (run.to - run.from > 1) {
    const certainty = judgeSeveralWords(words, run);
    return isAgainst && certainty === 'likely' ? 'possible' : certainty;
  }
  const certainty = words.isInflected(run.from) ? judgeInflectedWord(words, run) : judgeWord(words, run);
  if (!certainty || !isAgainst) return certainty;
  return certainty === 'sure' ? 'likely' : 'possible';
}

/** "Baker Street", "Morgan Bank", "Los Angeles". */
function namesPlaceOrThing(words: NameReader, { from, to }: Run): boolean {
  const { scan } = words;
  if (scan.gap(to) === ' ' && isDesignator(scan, to) && (words.hasCapital(to) || words.isInflected(to)))
    return true;
  const lastTwoWords = `${words.folded(to - 2)} ${words.folded(to - 1)}`;
  return to - from <= 2 && (flagsOf(lastTwoWords) & (Is.Place | Is.Town | Is.Thing)) !== 0;
}

function judgeSeveralWords(words: NameReader, run: Run): Certainty {
  const { from, to, parts, hinted } = run;
  const has = (...kinds: WordKind[]): boolean => parts.some((at) => words.is(at, ...kinds));
  if (isQuotedLikeFirm(words, run) && !(has('given') && has('family'))) return 'possible';

  // "J. Keller", "Anna van Dijk".
  if (hasInitialOrParticle(run)) {
    if (has('given', 'family')) return 'sure';
    return has('unknown', 'wordGiven') || words.isInflected(from) ? 'likely' : 'possible';
  }
  if (has('given', 'family')) {
    const looksLikePerson = has('given') || hinted || words.is(to - 1, 'family');
    return looksLikePerson && !has('word', 'thing') ? 'sure' : 'likely';
  }

  // No word of the run is plainly a name.
  if (hinted || parts.every((at) => words.is(at, 'unknown'))) return 'likely';
  if (words.isInflected(from) && has('unknown', 'wordGiven', 'wordFamily')) return 'likely';
  const opensWithFamiliarName = words.is(from, 'wordGiven') && words.has(from, Is.Familiar);
  return opensWithFamiliarName && has('unknown', 'wordFamily') ? 'likely' : 'possible';
}

function judgeWord(words: NameReader, run: Run): Certainty | undefined {
  const { from, to, hinted } = run;
  const { scan } = words;
  // At the start of a sentence the capital says nothing. There a name is usually the subject, with its verb after it.
  const isMidSentence = !scan.startsSentence(from);
  const next = words.folded(to);
  switch (words.kind(from)) {
    case 'given':
      return hinted || words.has(from, Is.Familiar) ? 'sure' : 'likely';
    case 'family':
      return hinted ? 'sure' : 'likely';
    case 'wordGiven':
      if (readsAsName(scan, from) && (hinted || !words.isPlace(from))) return 'likely';
      return isMidSentence || words.has(from, Is.Place) || !words.is(to, 'never') ? 'possible' : undefined;
    case 'wordFamily': {
      if (isMidSentence) return hinted ? 'likely' : 'possible';
      const isSubject = PAST_TENSE.test(next) || AFTER_SURNAME.has(next);
      return hinted || isSubject || !words.has(from, Is.Common) ? 'possible' : undefined;
    }
    case 'word':
      return isMidSentence || PAST_TENSE.test(next) ? 'possible' : undefined;
    default: {
      const looksForeign = /\P{ASCII}/u.test(scan.words[from]?.text ?? '');
      return hinted || looksForeign || isBareAnswer(words, run) ? 'likely' : 'possible';
    }
  }
}

/** An inflected language capitalises only proper names, so a capital inside a sentence is strong evidence. */
function judgeInflectedWord(words: NameReader, run: Run): Certainty {
  const { from, leadUp, hinted } = run;
  const { place, common, partOfSpeech } = readingsOf(words.folded(from));
  if (isQuotedLikeFirm(words, run)) return 'possible';
  if (words.is(from, 'given', 'family')) return leadUp === 'against' && place > 0 ? 'possible' : 'sure';
  if (hinted) return 'likely';
  if (words.isPlace(from)) return 'possible';
  if (!words.scan.startsSentence(from)) return partOfSpeech === 'ADJF' ? 'possible' : 'likely';

  const isUsedAsName = words.is(from, 'wordGiven') && readsAsName(words.scan, from);
  const isMostlyName = !words.is(from, 'unknown') && common < 0.5;
  return isUsedAsName || isMostlyName ? 'likely' : 'possible';
}

/** An inflected language puts the names of firms, ships and newspapers in quotes, but never a person's. */
function isQuotedLikeFirm(words: NameReader, { from, to }: Run): boolean {
  return words.isInflected(from) && /[«"“]$/.test(words.scan.gap(from)) && /^[»"”]/.test(words.scan.gap(to));
}

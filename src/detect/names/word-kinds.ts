import { hasEnding, isInflected, readingsOf } from '../../language/alphabets.js';
import { patternOfAll, wordsOfAll } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { isStopWord } from '../../language/terms.js';
import { isEveryday } from './everyday.js';

/** What the word lists say of a word, whatever its script and wherever it stands. */
export type WordKind =
  /** Hardly anything but a first name. */
  | 'given'
  /** Hardly anything but a surname or a patronymic, by the lists or by its ending. */
  | 'family'
  /** A first name that is also a word or a place: Will, Victoria. */
  | 'wordGiven'
  /** A word that is also a surname, or a first name somewhere: Baker. */
  | 'wordFamily'
  /** A place, a company or a product. */
  | 'thing'
  | 'unknown'
  | 'word'
  /** A stop word, or no word at all. */
  | 'never';

const SURNAME = new RegExp(`.{3}${patternOfAll(({ names }) => names?.surnameEndings)}$`);
const WORD_ENDING = new RegExp(`${patternOfAll(({ names }) => names?.wordEndings)}$`);
const STOP_WORD_NAMES = wordsOfAll(({ names }) => names?.stopWordNames);

export function wordKindOf(folded: string): WordKind {
  if (/\d/.test(folded) || folded.length > 30) return 'never';
  if (isInflected(folded)) return kindByMorphology(folded);
  return /^\p{sc=Latin}/u.test(folded) ? kindByLexicon(folded) : 'unknown';
}

export function isPatronymic(folded: string): boolean {
  const { patronymic, common } = readingsOf(folded);
  return patronymic > 0 || (hasEnding(folded, 'patronymic') && common === 0);
}

function kindByLexicon(folded: string): WordKind {
  const flags = flagsOf(folded);
  const familiarGiven = (flags & Is.Given) !== 0 && (flags & Is.Familiar) !== 0;
  if (isStopWord(folded)) return STOP_WORD_NAMES.has(folded) ? 'wordGiven' : 'never';
  if (isEveryday(folded)) {
    if (familiarGiven || (flags & Is.Given && !(flags & Is.Common))) return 'wordGiven';
    if (flags & Is.Date) return flags & Is.Given ? 'wordGiven' : 'never';
    return flags & (Is.Given | Is.Family) ? 'wordFamily' : 'word';
  }
  if (flags & Is.Place) return flags & Is.Given ? 'wordGiven' : 'thing';
  if (flags & Is.Thing && !familiarGiven)
    return flags & Is.Given ? 'wordGiven' : flags & Is.Family ? 'wordFamily' : 'thing';
  if (flags & Is.Given) return familiarGiven || !(flags & Is.Rare) ? 'given' : 'wordGiven';
  if (flags & Is.Family)
    return flags & (Is.Town | Is.Rare) && !(flags & Is.Familiar) ? 'wordFamily' : 'family';
  if (flags & Is.Town) return 'thing';
  if (flags & Is.Rare) return 'word';
  if (WORD_ENDING.test(folded)) return 'word';
  return SURNAME.test(folded) && !flagsOf(folded.replace(/e?s$/, '')) ? 'family' : 'unknown';
}

function kindByMorphology(folded: string): WordKind {
  if (isStopWord(folded)) return 'never';
  const { given, family, patronymic, place, partOfSpeech } = readingsOf(folded);
  if (partOfSpeech === undefined)
    return hasEnding(folded, 'surname') || hasEnding(folded, 'patronymic') ? 'family' : 'unknown';
  if (given + family + patronymic === 0) return place > 0 ? 'thing' : 'word';
  if (isEveryday(folded) || place >= 0.5) return given > 0 ? 'wordGiven' : 'wordFamily';
  return given >= family + patronymic || flagsOf(folded) & Is.Given ? 'given' : 'family';
}

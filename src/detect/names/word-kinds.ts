import { isCyrillic } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { readingsOf } from '../../language/ru/morphology.js';
import { isStopWord } from '../../language/terms.js';
import { surnameEndings } from '../../language/world/names.js';
import { isEveryday } from './everyday.js';

/** What the word lists say of a word, whatever its script and wherever it stands. */
export type WordKind =
  /** Hardly anything but a first name. */
  | 'given'
  /** Hardly anything but a surname or a patronymic, by the lists or by its ending. */
  | 'family'
  /** A first name that is also a word or a place: Will, Вера, Victoria. */
  | 'wordGiven'
  /** A word that is also a surname, or a first name somewhere: Baker, Мороз. */
  | 'wordFamily'
  /** A place, a company or a product. */
  | 'thing'
  | 'unknown'
  | 'word'
  /** A stop word, or no word at all. */
  | 'never';

const LATIN_SURNAME = new RegExp(`.{3}(?:${surnameEndings.join('|')})$`);
/** Endings that French verbs have and the names in our lists' languages do not. */
const FRENCH_VERB = /(?:iez|[lvsrt]{2}ez|[vs]ez|illez|aient|erait|erons|ement|[bdlv]rees?)$/;
const RUSSIAN_SURNAME =
  /..(?:(?:[ое]в|[иы]н)(?:а|у|ым|ой|е|ых)?|(?:ск|цк)(?:ий|ая|ого|ому|им|ой|ую)|енко|[чн][ую]к(?:а|у|ом)?|ян(?:а|у|ом)?|швили|дзе)$/;
const RUSSIAN_PATRONYMIC = /..(?:[ое]вич(?:а|у|ем|е)?|(?:[ое]в|ич)н(?:а|ы|е|у|ой))$/;

export function wordKindOf(folded: string): WordKind {
  if (/\d/.test(folded) || folded.length > 30) return 'never';
  if (isCyrillic(folded)) return russianKind(folded);
  return /^\p{sc=Latin}/u.test(folded) ? latinKind(folded) : 'unknown';
}

export function isPatronymic(folded: string): boolean {
  return (
    isCyrillic(folded) &&
    (readingsOf(folded).patronymic > 0 ||
      (RUSSIAN_PATRONYMIC.test(folded) && readingsOf(folded).common === 0))
  );
}

export function hasSurnameEnding(folded: string): boolean {
  return RUSSIAN_SURNAME.test(folded);
}

function latinKind(folded: string): WordKind {
  const flags = flagsOf(folded);
  const familiarGiven = (flags & Is.Given) !== 0 && (flags & Is.Familiar) !== 0;
  if (isStopWord(folded)) return folded === 'will' ? 'wordGiven' : 'never';
  if (isEveryday(folded)) {
    if (familiarGiven || (flags & Is.Given && !(flags & Is.Common))) return 'wordGiven';
    return flags & Is.Date
      ? flags & Is.Given
        ? 'wordGiven'
        : 'never'
      : flags & (Is.Given | Is.Family)
        ? 'wordFamily'
        : 'word';
  }
  if (flags & Is.Place) return flags & Is.Given ? 'wordGiven' : 'thing';
  if (flags & Is.Thing && !familiarGiven)
    return flags & Is.Given ? 'wordGiven' : flags & Is.Family ? 'wordFamily' : 'thing';
  if (flags & Is.Given) return familiarGiven || !(flags & Is.Rare) ? 'given' : 'wordGiven';
  if (flags & Is.Family)
    return flags & (Is.Town | Is.Rare) && !(flags & Is.Familiar) ? 'wordFamily' : 'family';
  if (flags & Is.Town) return 'thing';
  if (flags & Is.Rare) return 'word';
  if (FRENCH_VERB.test(folded)) return 'word';
  return LATIN_SURNAME.test(folded) && !flagsOf(folded.replace(/e?s$/, '')) ? 'family' : 'unknown';
}

function russianKind(folded: string): WordKind {
  if (isStopWord(folded)) return 'never';
  const { given, family, patronymic, place, partOfSpeech } = readingsOf(folded);
  if (partOfSpeech === undefined)
    return RUSSIAN_SURNAME.test(folded) || RUSSIAN_PATRONYMIC.test(folded) ? 'family' : 'unknown';
  if (given + family + patronymic === 0) return place > 0 ? 'thing' : 'word';
  if (isEveryday(folded) || place >= 0.5) return given > 0 ? 'wordGiven' : 'wordFamily';
  return given >= family + patronymic || flagsOf(folded) & Is.Given ? 'given' : 'family';
}

import { hasEnding, isInflected, readingsOf } from '../../language/alphabets.js';
import { listOfAll, patternOfAll, wordsOfAll } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { Phrases, type PhraseMatch } from '../../language/phrases.js';
import { isStopWord } from '../../language/terms.js';
import { foldWord, isCapitalised, type Word } from '../../language/words.js';
import { isQuantity } from '../recognizer.js';
import type { Scan } from '../scan.js';

type KindPosition = 'before' | 'after' | 'endings';

const KINDS = new Phrases<KindPosition>([
  ['before', listOfAll(({ addresses }) => addresses?.before)],
  ['after', listOfAll(({ addresses }) => addresses?.after)],
]);
const ENDINGS = listOfAll(({ addresses }) => addresses?.endings).map(foldWord);
const COMPOUND = new RegExp(`\\p{L}{3}(?:${ENDINGS.join('|')})$`, 'u');
export const UNITS = new Phrases([[true, listOfAll(({ addresses }) => addresses?.units)]]);
export const PARTICLES = wordsOfAll(({ names, addresses }) => [
  ...(names?.particles ?? []),
  ...(addresses?.particles ?? []),
]);
const FLATS = wordsOfAll(({ addresses }) => addresses?.flats);
const SURE_FLATS = wordsOfAll(({ addresses }) => addresses?.sureFlats);
const SIGN_OFFS = wordsOfAll(({ addresses }) => addresses?.signOffs);
const YEARS = wordsOfAll(({ addresses }) => addresses?.years);
const ANNIVERSARIES = wordsOfAll(({ addresses }) => addresses?.anniversaries);
const NAMED_AFTER = wordsOfAll(({ addresses }) => addresses?.namedAfter);
const ABBREVIATIONS = wordsOfAll(({ addresses }) => addresses?.abbreviations);
const HYPHENATED_SUFFIXES = wordsOfAll(({ addresses }) => addresses?.hyphenatedSuffixes);
const ORDINAL = new RegExp(String.raw`^\d+${patternOfAll(({ addresses }) => addresses?.ordinalSuffixes)}$`);
const GLUED_UNIT = new RegExp(
  String.raw`^${patternOfAll(({ addresses }) => addresses?.gluedUnits)}\d{1,4}\p{L}?$`,
  'u',
);

const NO_WORD: Word = { text: '', folded: '', start: 0, end: 0 };
const MOST_NAME_WORDS = 4;

/** The pieces that addresses are made of, found by the index of a word. An end is the index after a piece's last word. */
export class AddressReader {
  constructor(readonly scan: Scan) {}

  word(index: number): Word {
    return this.scan.words[index] ?? NO_WORD;
  }

  /** Whether a word can carry on from the one before it: across a comma or one line break, but not a sentence's end. */
  joins(index: number, { sameLine = true } = {}): boolean {
    if (index <= 0 || index >= this.scan.words.length) return false;
    const gap = this.scan.gap(index);
    const abbreviated = this.word(index - 1).text.length <= 4 && !this.isNumber(index - 1);
    if (/^\.\s/.test(gap) && !abbreviated && !(this.isNumber(index - 1) && this.isFlat(index))) return false;
    return sameLine
      ? /^\.?[ ,/'#№()-]{0,4}$/.test(gap)
      : /^\.?[ ,/'#№()-]{0,4}(?:\r?\n[^\p{L}\d\n\ufffc]{0,6})?$/u.test(gap);
  }

  isNumber(index: number): boolean {
    const word = this.word(index);
    const decimal = /^[.:]$/.test(this.scan.gap(index + 1)) && /^\d/.test(this.word(index + 1).text);
    return (
      /^\d{1,6}(?:\p{L}\d{0,2}|[ºª]\p{L})?$/u.test(word.text) && !decimal && !isQuantity(this.scan, word)
    );
  }

  /** Capitalised, or in no dictionary as a common word. */
  isProper(index: number): boolean {
    const { text, folded } = this.word(index);
    if (!/^\p{L}/u.test(text) || isStopWord(folded) || SIGN_OFFS.has(folded)) return false;
    if (isCapitalised(text) && (!this.scan.startsSentence(index) || /[\n.]/.test(this.scan.gap(index))))
      return true;
    return isInflected(folded)
      ? readingsOf(folded).common < 0.6
      : !(flagsOf(folded) & (Is.Common | Is.Ordinary)) || (flagsOf(folded) & Is.Place) !== 0;
  }

  streetKindAt(index: number): PhraseMatch<KindPosition> | undefined {
    const { folded } = this.word(index);
    const compound =
      folded.length > 5 && COMPOUND.test(folded) && !(flagsOf(folded) & (Is.Common | Is.Ordinary | Is.Given));
    return (
      KINDS.at(this.scan.words, index) ??
      (compound ? { from: index, to: index + 1, values: ['endings'] } : undefined)
    );
  }

  /** Whether a word names a flat. `surely` leaves out the words that have other meanings too, such as "flat" and "suite". */
  isFlat(index: number, surely = false): boolean {
    return (surely ? SURE_FLATS : FLATS).has(this.word(index).folded);
  }

  isAnnounced(index: number): boolean {
    return this.scan.cueFor(this.word(index)).types.includes('ADDRESS');
  }

  beginsAnnounced(index: number): boolean {
    const { types, direct } = this.scan.cueFor(this.word(index));
    if (!direct || !types.includes('ADDRESS') || this.scan.pastLinks(index) > index || this.isCue(index))
      return false;
    return (
      this.isNumber(index) ||
      this.isProper(index) ||
      /^\p{L}{1,2}\d/u.test(this.word(index).text) ||
      (this.isInflected(index) && this.isNameWord(index, false))
    );
  }

  /** Whether the words just before a word, or the question, match a pattern. */
  isCalled(index: number, pattern: RegExp): boolean {
    const { question = '', key = '' } = this.scan.lead;
    const { start } = this.word(index);
    return pattern.test(
      `${question.slice(-100)} ${key} ${this.scan.text.slice(Math.max(0, start - 30), start)}`,
    );
  }

  /** A number of three digits or more, shortly before a word. Few of those count hours or hops. */
  followsHouseNumber(index: number): boolean {
    return [2, 3, 4].some(
      (back) => this.isNumber(index - back) && /^\d{3}/.test(this.word(index - back).text),
    );
  }

  /** Whether a word is the number in a name such as "50 Years of Victory". */
  isAnniversary(index: number): boolean {
    return (
      /^\d+$/.test(this.word(index).text) &&
      YEARS.has(this.word(index + 1).folded) &&
      ANNIVERSARIES.has(this.word(index + 2).folded)
    );
  }

  isInflected(index: number): boolean {
    return isInflected(this.word(index).folded);
  }

  /** Whether a word is an adjective in the form that it has on a street sign. */
  isStreetAdjective(index: number): boolean {
    const { folded } = this.word(index);
    if (!hasEnding(folded, 'streetAdjective') || isStopWord(folded) || this.isCue(index)) return false;
    const { partOfSpeech = 'ADJF', place } = readingsOf(folded);
    return (partOfSpeech === 'ADJF' || place > 0) && !hasEnding(folded, 'commonAdjective');
  }

  isBrandOrUnit(index: number): boolean {
    const { folded } = this.word(index);
    return (
      /^[kmgt]b$/.test(folded) ||
      (flagsOf(folded) & (Is.Thing | Is.Common | Is.Ordinary | Is.Family)) === Is.Thing ||
      folded === 'google'
    );
  }

  /** A proper word that is neither English nor a known brand. */
  isUnheardOf(index: number): boolean {
    const { folded } = this.word(index);
    return (
      this.isProper(index) &&
      folded.length > 2 &&
      !(flagsOf(folded) & (Is.Common | Is.Ordinary | Is.Thing | Is.Date))
    );
  }

  /** Where the street's name that begins at a word ends. With `strict`, only proper words can be in it. */
  nameEnd(from: number, strict: boolean): number {
    let end = from;
    for (let at = from, words = 0; words < MOST_NAME_WORDS && at - from < 8 && this.joins(at); at++) {
      if (at > from && this.scan.gap(at).includes(',')) break;
      // A street may be named after a date, such as "8 May 1945".
      const leadingNumber =
        words === 0 &&
        (this.isAnniversary(at) ||
          (this.isNumber(at) && this.isNameWord(at + 1, false) && this.isNumber(at + 2)));
      const { folded } = this.word(at);
      if (leadingNumber || PARTICLES.has(folded) || NAMED_AFTER.has(folded) || YEARS.has(folded)) continue;
      if (!this.isNameWord(at, strict)) break;
      words++;
      end = at + 1;
    }
    return end;
  }

  /** Where the street's name that ends before a word begins. */
  nameStart(to: number, strict: boolean): number {
    let start = to;
    for (
      let at = to - 1;
      to - at <= MOST_NAME_WORDS && this.joins(at + 1, { sameLine: at < to - 1 || !this.isFlat(to) });
      at--
    ) {
      if (PARTICLES.has(this.word(at).folded) && start < to) continue;
      if (!this.isNameWord(at, strict)) break;
      start = at;
      // In an inflected language a street's name is one adjective, with no number before it to show where it begins.
      if (this.isInflected(at) && !this.isProper(at - 1)) break;
    }
    return start;
  }

  /** The end of "12", "12b" or "house 12" at a word; the word's own index if there is none. */
  houseEnd(index: number): number {
    if (!this.joins(index)) return index;
    return this.isNumber(index) ? index + 1 : this.unitEnd(index);
  }

  houseStart(to: number): number {
    if (!this.isNumber(to - 1) || !this.joins(to, { sameLine: false })) return to;
    return UNITS.before(this.scan.words, to - 1)?.from ?? to - 1;
  }

  /** The end of "Apt. 3B" at a word; the word's own index if there is none. */
  unitEnd(index: number): number {
    const unit = UNITS.at(this.scan.words, index);
    if (!unit) return GLUED_UNIT.test(this.word(index).folded) ? index + 1 : index;
    return this.joins(unit.to) && /^\p{L}?\d{1,6}\p{L}?$|^[A-H]$/u.test(this.word(unit.to).text)
      ? unit.to + 1
      : index;
  }

  /** Whether a word can be in the name of a street or a town. With `strict`, few but proper words can. */
  isNameWord(index: number, strict: boolean): boolean {
    const { text, folded } = this.word(index);
    // An ordinal, a point of the compass, or an initial.
    if (
      ORDINAL.test(folded) ||
      ABBREVIATIONS.has(folded) ||
      /^[B-HJ-Z]$/.test(text) ||
      (folded === 'a' && this.isNumber(index - 1))
    )
      return this.scan.gap(index) !== "'";
    if (HYPHENATED_SUFFIXES.has(folded) && this.scan.gap(index) === '-') return true;
    if (!/^\p{L}/u.test(text) || isStopWord(folded) || this.unitEnd(index) > index) return false;
    if (this.isProper(index)) return true;
    if (this.isCue(index)) return false;
    if (isInflected(folded))
      return (
        /^(?:ADJF|NOUN)$/.test(readingsOf(folded).partOfSpeech ?? '') &&
        (!strict || hasEnding(folded, 'streetName'))
      );
    return !strict;
  }

  isCue(index: number): boolean {
    const cue = this.scan.cueAt(index);
    return (
      cue !== undefined && (/^\p{Ll}/u.test(this.word(index).text) || /^[:.]/.test(this.scan.gap(cue.to)))
    );
  }
}

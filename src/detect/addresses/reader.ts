import type { AddressWords } from '../../language/language.js';
import { isCyrillic, LANGUAGES } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { Phrases, type PhraseMatch } from '../../language/phrases.js';
import { readingsOf } from '../../language/ru/morphology.js';
import { isStopWord } from '../../language/terms.js';
import { foldWord, type Word } from '../../language/words.js';
import { worldAddresses } from '../../language/world/addresses.js';
import { particles } from '../../language/world/names.js';
import { countWhile } from '../../platform/lists.js';
import { isQuantity } from '../recognizer.js';
import type { Scan } from '../scan.js';

export const addressWords = (part: keyof AddressWords): string[] =>
  [...LANGUAGES.map(({ addresses }) => addresses), worldAddresses].flatMap((words) => words[part]);

const KINDS = new Phrases<keyof AddressWords>([
  ['before', addressWords('before')],
  ['after', addressWords('after')],
]);
const COMPOUND = new RegExp(`\\p{L}{3}(?:${addressWords('endings').map(foldWord).join('|')})$`, 'u');
export const UNITS = new Phrases([[true, addressWords('units')]]);
export const PARTICLES = new Set([
  ...particles,
  'des',
  'l',
  'do',
  'delle',
  'dei',
  'degli',
  'los',
  'las',
  'of',
]);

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
    if (
      !/^\p{L}/u.test(text) ||
      isStopWord(folded) ||
      /^(?:thanks|thank|cheers|regards|спасибо|merci)$/.test(folded)
    )
      return false;
    if (/^\p{Lu}/u.test(text) && (!this.scan.startsSentence(index) || /[\n.]/.test(this.scan.gap(index))))
      return true;
    return isCyrillic(folded)
      ? readingsOf(folded).common < 0.6
      : !(flagsOf(folded) & (Is.Common | Is.Ordinary)) || (flagsOf(folded) & Is.Place) !== 0;
  }

  streetKindAt(index: number): PhraseMatch<keyof AddressWords> | undefined {
    const { folded } = this.word(index);
    const compound =
      folded.length > 5 && COMPOUND.test(folded) && !(flagsOf(folded) & (Is.Common | Is.Ordinary | Is.Given));
    return (
      KINDS.at(this.scan.words, index) ??
      (compound ? { from: index, to: index + 1, values: ['endings'] } : undefined)
    );
  }

  /** `surely` leaves out the words that also count other things, such as "unit" and "floor". */
  isFlat(index: number, surely = false): boolean {
    return (
      surely ? /^(?:apt|кв)$/ : /^(?:apt|apartment|suite|ste|flat|appt|кв|квартир[аеу]|корп|корпус)$/
    ).test(this.word(index).folded);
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
      (this.isRussian(index) && this.isNameWord(index, false))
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

  /** The number in «50 лет Октября» and «40-летия Победы». */
  isAnniversary(index: number): boolean {
    return (
      /^\d+$/.test(this.word(index).text) &&
      /^лет(?:ия)?$/.test(this.word(index + 1).folded) &&
      /^(?:октября|победы|влксм|ссср|комсомола)$/.test(this.word(index + 2).folded)
    );
  }

  isRussian(index: number): boolean {
    return isCyrillic(this.word(index).folded);
  }

  /** An adjective as it stands on a street sign: «Садовая», «Ленинский», «Варшавское». */
  isStreetAdjective(index: number): boolean {
    const { folded } = this.word(index);
    if (!/^[а-я]{3,}(?:ая|ой|ую|ск(?:ий|ое|ом)|ный)$/.test(folded) || isStopWord(folded) || this.isCue(index))
      return false;
    const { partOfSpeech = 'ADJF', place } = readingsOf(folded);
    return (
      (partOfSpeech === 'ADJF' || place > 0) &&
      !/^(?:нов|стар|друг|перв|втор|кажд|котор|так|сам|прошл|обычн|полн|общ)(?:ая|ой|ую|ый)$/.test(folded)
    );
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
      // As in «8 марта» and "rue du 8 Mai 1945".
      const leadingNumber =
        words === 0 &&
        (this.isAnniversary(at) ||
          (this.isNumber(at) && this.isNameWord(at + 1, false) && this.isNumber(at + 2)));
      if (
        PARTICLES.has(this.word(at).folded) ||
        leadingNumber ||
        /^(?:им|имени|лет|летия)$/.test(this.word(at).folded)
      )
        continue;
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
      // A Russian street's name is one adjective, with no number before it to show where it begins.
      if (this.isRussian(at) && !this.isProper(at - 1)) break;
    }
    return start;
  }

  /** The end of "12", "12b", «д. 12» or «дом 12» at a word; the word's own index if there is none. */
  houseEnd(index: number): number {
    if (!this.joins(index)) return index;
    return this.isNumber(index) ? index + 1 : this.unitEnd(index);
  }

  houseStart(to: number): number {
    if (!this.isNumber(to - 1) || !this.joins(to, { sameLine: false })) return to;
    return UNITS.before(this.scan.words, to - 1)?.from ?? to - 1;
  }

  /** The end of "Apt. 3B" or «кв. 12» at a word; the word's own index if there is none. */
  unitEnd(index: number): number {
    const unit = UNITS.at(this.scan.words, index);
    if (!unit) return /^(?:д|кв|к|стр|apt)\d{1,4}\p{L}?$/u.test(this.word(index).folded) ? index + 1 : index;
    return this.joins(unit.to) && /^\p{L}?\d{1,6}\p{L}?$|^[A-H]$/u.test(this.word(unit.to).text)
      ? unit.to + 1
      : index;
  }

  /** Whether a word can be in the name of a street or a town. With `strict`, few but proper words can. */
  isNameWord(index: number, strict: boolean): boolean {
    const { text, folded } = this.word(index);
    // An ordinal, a point of the compass, or an initial.
    if (
      /^(?:\d+(?:st|nd|rd|th|я|й)|th|[nsew])$/.test(folded) ||
      /^[B-HJ-Z]$/.test(text) ||
      (folded === 'a' && this.isNumber(index - 1))
    )
      return this.scan.gap(index) !== "'";
    if (/^[яй]$/.test(folded) && this.scan.gap(index) === '-') return true;
    if (!/^\p{L}/u.test(text) || isStopWord(folded) || this.unitEnd(index) > index) return false;
    if (this.isProper(index)) return true;
    if (this.isCue(index)) return false;
    if (isCyrillic(folded))
      return (
        /^(?:ADJF|NOUN)$/.test(readingsOf(folded).partOfSpeech ?? '') &&
        (!strict || /[ао]я$|ой$|ий$/.test(folded))
      );
    return !strict;
  }

  isCue(index: number): boolean {
    const { cues } = this.scan;
    const cue = cues[countWhile(cues, ({ to }) => to <= index)];
    return (
      cue !== undefined &&
      cue.from <= index &&
      (/^\p{Ll}/u.test(this.word(index).text) || /^[:.]/.test(this.scan.gap(cue.to)))
    );
  }
}

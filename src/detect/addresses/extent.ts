/** How far an address reaches on either side of its core. */
import { readingsOf } from '../../language/alphabets.js';
import { listOfAll, wordsOfAll } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { Phrases } from '../../language/phrases.js';
import { isStopWord } from '../../language/terms.js';
import { isQuantity } from '../recognizer.js';
import { PARTICLES, UNITS, type AddressReader } from './reader.js';

const AREAS = new Phrases([[true, listOfAll(({ addresses }) => addresses?.areas)]]);
const VILLAGES = wordsOfAll(({ addresses }) => addresses?.villages);
const TITLES = wordsOfAll(({ addresses }) => addresses?.titles);
const NUMBER_SUFFIXES = wordsOfAll(({ addresses }) => addresses?.numberSuffixes);
const NOT_STATES = wordsOfAll(({ addresses }) => addresses?.notStates);

const MOST_HEAD_WORDS = 8;
const MOST_TAIL_WORDS = 16;

/** Takes in what belongs before a core: numbers, a flat, and in an inflected language the postcode and the town. */
export function startOf(reader: AddressReader, from: number): number {
  let start = from;
  while (
    from - start < MOST_HEAD_WORDS &&
    reader.joins(start, { sameLine: !reader.isInflected(from) && !reader.isFlat(start - 2) })
  ) {
    const earlier = pieceStart(reader, start);
    if (earlier === undefined) break;
    start = earlier;
  }
  return start;
}

/** Where the piece of an address that ends before a word begins, if there is one. */
function pieceStart(reader: AddressReader, to: number): number | undefined {
  const { scan } = reader;
  const { text, folded } = reader.word(to - 1);
  // A village's name may be any words at all, so it is found by the word for "village" before it.
  const village = [to - 2, to - 3].find(
    (at) => VILLAGES.has(reader.word(at).folded) && reader.isNameWord(at + 1, false),
  );
  if (village !== undefined) return village;
  if (reader.isAnniversary(to - 2)) return to - 2;
  if (TITLES.has(folded)) return to - 1;
  if (reader.isNumber(to) && UNITS.before(scan.words, to)) return to - 1;
  if (reader.isNumber(to - 1) && !/^(?:19|20)\d\d,$/.test(text + scan.gap(to).trim()))
    return reader.houseStart(to);
  if (reader.isInflected(to - 1)) {
    const area =
      AREAS.before(scan.words, to) || readingsOf(folded).place > 0.4 || AREAS.before(scan.words, to - 1);
    if ((area && !isStopWord(folded)) || scan.gap(to) === '-') return to - 1;
  }
  return NUMBER_SUFFIXES.has(folded) && reader.isNumber(to - 2) ? to - 1 : undefined;
}

/** Takes in what belongs after a core: flats, the town, the region, the postcode and the country. */
export function endOf(reader: AddressReader, to: number, { anyWord = false } = {}): number {
  let end = to;
  let afterPostcode = false;
  // In lower-case text a common word belongs only if something that surely does comes after it.
  let doubtful = 0;
  for (
    let at = to;
    at - to < MOST_TAIL_WORDS && doubtful <= (anyWord ? 5 : 3) && reader.joins(at, { sameLine: false });
  ) {
    const unitEnd = reader.unitEnd(at);
    const unit = unitEnd > at;
    const postcode = isPostcode(reader, at);
    if (!unit && (reader.isCue(at) || startsLongNumber(reader, at))) break;
    if (afterPostcode && reader.scan.gap(at).includes('\n') && !startsPlace(reader, at)) break;
    if (!unit && !postcode && opensSentence(reader, at)) break;

    if (
      unit ||
      postcode ||
      isState(reader, at) ||
      reader.isNumber(at) ||
      reader.isProper(at) ||
      (anyWord && reader.streetKindAt(at))
    ) {
      afterPostcode ||= postcode && !unit && at > to;
      end = at = Math.max(unitEnd, at + 1);
      doubtful = 0;
    } else if (
      PARTICLES.has(reader.word(at).folded) ||
      AREAS.at(reader.scan.words, at) ||
      reader.streetKindAt(at) ||
      (!afterPostcode && reader.isNameWord(at, false) && (anyWord || !reader.isInflected(at)))
    ) {
      doubtful++;
      at++;
    } else break;
  }
  return end;
}

/** "75002", or either half of "SW1A 2AA". */
function isPostcode(reader: AddressReader, at: number): boolean {
  const word = reader.word(at);
  return (
    /^\d{4,6}$|^[a-z]{1,2}\d[a-z\d]?$|^\d[a-z][a-z\d]$/i.test(word.text) && !isQuantity(reader.scan, word)
  );
}

/** Two capitals, or two small letters before a postcode. "In" is Indiana only before five digits. */
function isState(reader: AddressReader, at: number): boolean {
  const [{ text }, next] = [reader.word(at), reader.word(at + 1)];
  return (
    /^[A-Z]{2}$/.test(text) ||
    (/^[a-z]{2}$/.test(text) &&
      /^\d{4,5}$/.test(next.text) &&
      (!NOT_STATES.has(text) || /^in\d{5}$/.test(text + next.text)))
  );
}

function startsPlace(reader: AddressReader, at: number): boolean {
  const { folded } = reader.word(at);
  return ((flagsOf(folded) | flagsOf(`${folded} ${reader.word(at + 1).folded}`)) & Is.Place) !== 0;
}

/** A common word after a full stop shows that the stop was no abbreviation's. */
function opensSentence(reader: AddressReader, at: number): boolean {
  const { folded } = reader.word(at);
  return (
    /^\.\s/.test(reader.scan.gap(at)) &&
    !reader.isNumber(at) &&
    !reader.isInflected(at) &&
    ((flagsOf(folded) & Is.Common) !== 0 || isStopWord(folded))
  );
}

/** A phone number or a date that follows is not the postcode. */
function startsLongNumber(reader: AddressReader, at: number): boolean {
  const { start } = reader.word(at);
  const ahead = (length: number): string => reader.scan.text.slice(start, start + length);
  if (/^\d\d?([./])\d\d?\1\d\d/.test(ahead(8))) return true;
  return (
    /^\d(?:[ .()-]{0,2}\d){6}/.test(ahead(24)) &&
    !/^\d{5}-\d{4}\b|^\d{1,4} \d{5,6}\b(?![ -]\d)|^\d{5} \d{10}/.test(ahead(14))
  );
}

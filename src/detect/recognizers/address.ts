import { hasEnding, readingsOf } from '../../language/alphabets.js';
import { LANGUAGES, patternOfAll, wordsOfAll } from '../../language/languages.js';
import { isStopWord } from '../../language/terms.js';
import { isCapitalised } from '../../language/words.js';
import { endOf, startOf } from '../addresses/extent.js';
import { AddressReader } from '../addresses/reader.js';
import type { Recognizer } from '../recognizer.js';

/** Finds the core of an address in one of several ways, and then takes in the flat, the town and the postcode around it. */
export const address: Recognizer = function* (scan) {
  if (!scan.hasDigits && !CORNER_SIGNS.some((sign) => scan.text.includes(sign))) return;
  const reader = new AddressReader(scan);
  for (let index = 0; index < scan.words.length; index++) {
    const core =
      streetAt(reader, index) ??
      boxAt(reader, index) ??
      flatAt(reader, index) ??
      bareStreetAt(reader, index) ??
      zipCodeAt(reader, index) ??
      postalLineAt(reader, index) ??
      cornerAt(reader, index) ??
      announcedAt(reader, index);
    if (!core) continue;
    const [from, to] = [startOf(reader, core.from), endOf(reader, core.to)];
    yield { start: reader.word(from).start, end: reader.word(to - 1).end, type: 'ADDRESS' };
    index = Math.max(index, to - 1);
  }
};

/** Words from `from` up to `to`. */
interface Core {
  from: number;
  to: number;
}

const AMBIGUOUS_KINDS = wordsOfAll(({ addresses }) => addresses?.ambiguousKinds);
const USUAL_STREETS = wordsOfAll(({ addresses }) => addresses?.usualStreets);
const BEFORE_STREET = wordsOfAll(({ addresses }) => addresses?.beforeStreet);
const BEFORE_COUNT = wordsOfAll(({ addresses }) => addresses?.beforeCount);
const SUFFIXES_BEFORE_KIND = wordsOfAll(({ addresses }) => addresses?.suffixesBeforeKind);
const BOXES = wordsOfAll(({ addresses }) => addresses?.boxes);
const MILITARY_UNITS = wordsOfAll(({ addresses }) => addresses?.militaryUnits);
const ADDRESS_NOUN = new RegExp(
  patternOfAll(({ addresses }) => addresses?.addressNouns),
  'i',
);
const POSTCODE_NOUN = new RegExp(
  patternOfAll(({ addresses }) => addresses?.postcodeNouns),
  'i',
);
const MONTHS = wordsOfAll(({ cues }) => cues?.months);

const CORNERS = LANGUAGES.flatMap(({ addresses }) => addresses?.corner ?? []);
/** A corner is the only address with no digit. Its first letter is left out here, since that may be a capital. */
const CORNER_SIGNS = CORNERS.map(({ noun, of }) => `${noun.slice(1)} ${of}`);

const US_STATES = new Set(
  'al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj nm ny nc nd oh ok or pa ri sc sd tn tx ut vt va wa wv wi wy'.split(
    ' ',
  ),
);

/** A street with its house number, as in "12 Elm Street". The number and the kind of street may stand on either side of the name. */
function streetAt(reader: AddressReader, index: number): Core | undefined {
  const kind = reader.streetKindAt(index);
  if (!kind) return undefined;
  const strict =
    AMBIGUOUS_KINDS.has(reader.word(index).folded) &&
    !reader.isAnnounced(index) &&
    !reader.followsHouseNumber(index);

  if (kind.values.includes('before')) {
    const nameEnd = reader.nameEnd(kind.to, strict);
    const houseEnd = reader.houseEnd(nameEnd);
    const numberedBefore = reader.isNumber(index - 1) && reader.joins(index);
    const named =
      nameEnd > kind.to &&
      (!strict ||
        isCapitalised(reader.word(nameEnd - 1).text) ||
        reader.isInflected(index) ||
        endOf(reader, nameEnd) > nameEnd ||
        houseEnd > nameEnd);
    if (named && (houseEnd > nameEnd || numberedBefore)) return { from: index, to: houseEnd };
  }
  const compound = kind.values.includes('endings');
  if (!compound && !kind.values.includes('after')) return undefined;
  const nameStart = reader.nameStart(index, strict || compound);
  if (nameStart === index && !compound) return undefined;
  // In "3 Google Drive folders" the number counts something.
  const counts =
    strict && (reader.isBrandOrUnit(nameStart) || BEFORE_COUNT.has(reader.word(nameStart - 2).folded));
  if (reader.isNumber(nameStart - 1) && reader.joins(nameStart) && !counts)
    return { from: nameStart - 1, to: kind.to };
  const houseEnd = reader.houseEnd(kind.to);
  return houseEnd > kind.to &&
    (reader.isProper(compound ? index : index - 1) ||
      reader.isStreetAdjective(index - 1) ||
      SUFFIXES_BEFORE_KIND.has(reader.word(index - 1).folded))
    ? { from: nameStart, to: houseEnd }
    : undefined;
}

/** "PO Box 12", and the addresses of the US armed forces: a unit or a ship, then "APO AE 09012". */
function boxAt(reader: AddressReader, index: number): Core | undefined {
  const { folded } = reader.word(index);
  if (BOXES.has(folded)) {
    const to = reader.unitEnd(index);
    return to > index ? { from: index, to } : undefined;
  }
  if (
    !/^[adf]po$/.test(folded) ||
    !/^a[aep]$/.test(reader.word(index + 1).folded) ||
    !reader.isNumber(index + 2)
  )
    return undefined;
  const first = [4, 3, 2]
    .map((back) => index - back)
    .find((at) => MILITARY_UNITS.has(reader.word(at).folded));
  return { from: first ?? index, to: index + 3 };
}

/** A street of no known kind, given away by the flat or the postcode after its number: "Kaevu 94, Apt. 3". */
function flatAt(reader: AddressReader, index: number): Core | undefined {
  if (!reader.isFlat(index) || !reader.joins(index, { sameLine: false }) || reader.unitEnd(index) === index)
    return undefined;
  let from = index;
  for (
    let house = reader.houseStart(from);
    house < from && index - house <= 8;
    house = reader.houseStart(from)
  )
    from = house;
  const nameStart = reader.nameStart(from, !reader.isFlat(index, true) || reader.isInflected(index));
  const numbered = from < index || reader.isNumber(nameStart - 1);
  return numbered && (nameStart < from || reader.isFlat(index, true))
    ? { from: nameStart, to: index }
    : undefined;
}

/** An inflected language may leave out the word for "street", since the form of the name shows what it is. */
function bareStreetAt(reader: AddressReader, index: number): Core | undefined {
  if (!reader.isInflected(index) || !reader.joins(index + 1)) return undefined;
  const houseEnd = reader.houseEnd(index + 1);
  if (houseEnd === index + 1 || reader.scan.cueFor(reader.word(index + 1)).direct) return undefined;
  const { folded } = reader.word(index);
  const named = readingsOf(folded).family > 0 && hasEnding(folded, 'streetSurname');
  // Streets are also named after dates.
  const dated = MONTHS.has(folded) && reader.isNumber(index - 1) && reader.unitEnd(houseEnd) > houseEnd;
  if (!(reader.isStreetAdjective(index) || named || dated || USUAL_STREETS.has(folded))) return undefined;

  const from = reader.isStreetAdjective(index - 1) || reader.scan.gap(index) === '-' ? index - 1 : index;
  const placed = BEFORE_STREET.has(reader.word(from - 1).folded) || startOf(reader, from) < from;
  const detailed =
    reader.unitEnd(houseEnd) > houseEnd ||
    (/^[-/]$/.test(reader.scan.gap(houseEnd)) && reader.isNumber(houseEnd));
  return (placed || detailed) &&
    reader.word(houseEnd - 1).text.length <= 4 &&
    !MONTHS.has(reader.word(houseEnd).folded)
    ? { from, to: houseEnd }
    : undefined;
}

/** A state with its ZIP code, and shortly before them a house number. */
function zipCodeAt(reader: AddressReader, index: number): Core | undefined {
  if (
    !US_STATES.has(reader.word(index).folded) ||
    !/^\d{5}$/.test(reader.word(index + 1).text) ||
    !reader.joins(index + 1)
  )
    return undefined;
  for (
    let at = index - 1;
    index - at <= 8 && reader.joins(at + 1, { sameLine: false }) && !isStopWord(reader.word(at).folded);
    at--
  ) {
    if (reader.isNumber(at)) return index - at > 2 ? { from: at, to: index + 2 } : undefined;
  }
  return undefined;
}

/** A line of a postal address in any language: a name and a number, and within the next lines a postcode. */
function postalLineAt(reader: AddressReader, index: number): Core | undefined {
  if (!reader.scan.gap(index).includes('\n')) return undefined;
  const nameStart = reader.isNumber(index) ? index + 1 : index;
  let nameEnd = nameStart;
  while (nameEnd - nameStart < 4 && reader.isProper(nameEnd) && (nameEnd === index || reader.joins(nameEnd)))
    nameEnd++;
  if (
    nameEnd === nameStart ||
    !reader.isNumber(nameEnd) ||
    !reader.joins(nameEnd) ||
    !reader.scan.gap(nameEnd + 1).includes('\n')
  )
    return undefined;
  const rest = reader.scan.words.slice(nameEnd + 1, endOf(reader, nameEnd + 1));
  return rest.length > 1 && rest.some(({ text }) => /^\d{5}$/.test(text))
    ? { from: index, to: nameEnd + 1 }
    : undefined;
}

/** "The corner of Fifth Avenue and Main Street". */
function cornerAt(reader: AddressReader, index: number): Core | undefined {
  const corner = CORNERS.find(
    ({ noun, of }) => reader.word(index).folded === noun && reader.word(index + 1).folded === of,
  );
  if (!corner) return undefined;
  const and = endOf(reader, index + 2);
  const to = endOf(reader, and + 1);
  const isCrossing = and > index + 2 && reader.word(and).folded === corner.and && to > and + 1;
  return isCrossing
    ? { from: reader.word(index - 1).folded === corner.article ? index - 1 : index, to }
    : undefined;
}

/** What follows "my address is" or "lives at", or answers a question for an address, provided that it has a number in it. */
function announcedAt(reader: AddressReader, index: number): Core | undefined {
  if (!reader.beginsAnnounced(index)) return undefined;
  const certain = reader.isCalled(index, ADDRESS_NOUN);
  const to = endOf(reader, index + 1, { anyWord: certain || reader.isInflected(index) });
  const places = Array.from({ length: to - index }, (_, i) => index + i);

  const digits = places.map((at) => reader.word(at).text).join('');
  if (places.length <= 2 && /^(?=.*\d).{4,8}$/.test(digits) && reader.isCalled(index, POSTCODE_NOUN))
    return { from: index, to };
  // "Is at" also leads to "Gate 5" and "Coachella 2019".
  const named = places.some((at) =>
    certain || reader.isInflected(at) ? /^\p{L}{3}/u.test(reader.word(at).text) : reader.isUnheardOf(at),
  );
  const numbered = places
    .slice(0, 6)
    .some((at) => reader.isNumber(at) && (certain || !/^20[0-3]\d$/.test(reader.word(at).text)));
  return named && numbered ? { from: index, to } : undefined;
}

import { isPossiblePhoneNumber, isValidPhoneNumber, type CountryCode } from 'libphonenumber-js/min';
import { patternOfAll } from '../../language/languages.js';
import { always, byShape, digitsOf, doubtful, matchesOf, type Recognizer } from '../recognizer.js';
import { announces } from '../scan.js';

const EXTENSION_WORD = patternOfAll(({ cues }) => cues?.phoneExtension);
const EXTENSION = String.raw`(?: ?${EXTENSION_WORD} ?\d{1,5})?`;

/** Where a number in national form, with its trunk prefix, is taken for a phone with no cue. */
const TRUNK_COUNTRIES: readonly CountryCode[] = ['GB', 'FR', 'DE', 'IN', 'AU'];

const plain = byShape('PHONE', [
  {
    pattern: new RegExp(String.raw`\(?(?:\+ ?|00)[1-9](?:[ .()-]{0,3}\d){6,14}${EXTENSION}`),
    certain: (value) => digitsOf(value).length >= 10 || isPossiblePhoneNumber(value.replace(/^\(?00/, '+')),
  },
  // North America, then Russia: groupings that nothing else has.
  {
    pattern: new RegExp(String.raw`(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ ./-])\d{3}[ .-]\d{4}${EXTENSION}`),
    certain: always,
  },
  {
    pattern:
      /(?:[78][ -]?)?(?:\(\d{3}\) ?|\d{3}[ -])\d{3}[ -]\d\d[ -]\d\d|[78] ?\(\d{3,5}\) ?\d(?:[ -]?\d){4,6}/,
    certain: always,
  },
  { pattern: /[78][ -]?\d{3}[ -]?\d{7}/, certain: (value) => isValidPhoneNumber(value, 'RU') },
  {
    pattern: /\(?0[1-9](?:[ .)-]{0,2}\d){8,9}/,
    certain: (value) => TRUNK_COUNTRIES.some((country) => isValidPhoneNumber(value, country)),
  },
  // Germany, whose area codes differ in length, then Spain.
  {
    pattern: /\(?0[1-9]\d{1,4}(?:\) ?| ?[/-] ?| )\d(?:[ -]?\d){4,8}/,
    certain: (value) => digitsOf(value).length >= 10 && isValidPhoneNumber(value, 'DE'),
  },
  { pattern: /[6-9]\d\d([ .-])\d\d\1\d\d\1\d\d|9\d \d{3} \d\d \d\d/, certain: always },
  { pattern: /\(\d{2,4}\) ?\d{3,5}[ -]\d{3,4}/, certain: always },
  { pattern: new RegExp(String.raw`\(?\d(?:[ .()/-]{0,2}\d){5,14}${EXTENSION}`) },
]);

/** Ten digits are a whole number in North America and India, and nine in Spain. So is many a counter or amount. */
const bare = byShape('PHONE', [
  // One that begins with 1 is more likely a Unix time.
  { pattern: /(?<!= ?|": ?)(?:1 ?)?[2-9]\d\d[ -]?\d{7}|[6-9]\d{4} \d{5}/, certain: always },
  { pattern: /(?<!\d )[67]\d\d \d{3} \d{3}(?! \d)/, certain: (value) => !value.endsWith('00') },
]);

const WRAPPED =
  /(?<![\d+])(?:\+|\b0)\d(?:[ .()-]{0,2}\d){1,12} ?\r?\n {0,8}\d(?:[ .-]?\d){1,9}(?![\p{L}\d])/gu;
const GLUED = /(?<!\p{L})(\p{L}{3,16})(\+?\d(?:[ .()-]{0,2}\d){6,14})(?![\p{L}\d])/gu;

const isWhole = (value: string): boolean =>
  value.startsWith('+')
    ? isPossiblePhoneNumber(value.replace(/\s/g, '')) && digitsOf(value).length >= 10
    : TRUNK_COUNTRIES.some((country) => isValidPhoneNumber(value.replace(/\s/g, ''), country));

/** A number that is wrapped over a line, or glued to its label. */
const mangled: Recognizer = function* ({ text, hasDigits }) {
  if (!hasDigits) return;
  for (const { 0: value, index } of text.includes('\n') ? matchesOf(WRAPPED, text) : [])
    if (isWhole(value) && !isWhole(value.replace(/\n.*/, '')))
      yield { start: index, end: index + value.length, type: 'PHONE' };
  for (const { 0: whole, 1: label = '', index } of matchesOf(GLUED, text))
    if (announces(label).includes('PHONE'))
      yield { start: index + label.length, end: index + whole.length, type: 'PHONE', announced: true };
};

export const phone: Recognizer = (scan) => [...plain(scan), ...doubtful(bare)(scan), ...mangled(scan)];

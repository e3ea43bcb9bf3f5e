import { isPossiblePhoneNumber, isValidPhoneNumber, type CountryCode } from 'libphonenumber-js/min';
import { always, byShape, digitsOf } from '../recognizer.js';

const EXTENSION = String.raw`(?: ?(?:x|ext\.?|доб\.?) ?\d{1,5})?`;

/** Where a number in national form, with its trunk prefix, is taken for a phone with no cue. */
const TRUNK_COUNTRIES: readonly CountryCode[] = ['GB', 'FR', 'DE', 'IN', 'AU'];

export const phone = byShape('PHONE', [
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
  // Ten digits are a whole number in North America and India. One that begins with 1 is more likely a Unix time.
  { pattern: /(?<!= ?)(?:1 ?)?[2-9]\d\d[ -]?\d{7}|[6-9]\d{4} \d{5}/, certain: always },
  { pattern: /\(\d{2,4}\) ?\d{3,5}[ -]\d{3,4}/, certain: always },
  { pattern: new RegExp(String.raw`\(?\d(?:[ .()/-]{0,2}\d){5,14}${EXTENSION}`) },
]);

import { passesLuhn } from '../checksums.js';
import { always, byShape, DIGITS, digitsOf } from '../recognizer.js';

/** Payment networks begin with 2 to 6. A Unix time in milliseconds begins with 1, and one in ten passes the check. */
const isCardNumber = (value: string): boolean => /^[2-6]/.test(value) && passesLuhn(digitsOf(value));

export const card = byShape('CARD', [
  { pattern: /\d{13,19}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{4}(?:[ -]\d{4}){3}[ -]\d{2,3}/, certain: isCardNumber },
  // Four groups of four are a card even when mistyped, unless they are a row of years.
  { pattern: /\d{4}([ .-])\d{4}\1\d{4}\1\d{4}/, certain: (value) => !/^(?:(?:19|20)\d\d.?){4}$/.test(value) },
  { pattern: /(?:\d{4,6} ?)?(?:[*x•]{2,4}[ -]?){2,4}\d{4}/i, certain: always },
  DIGITS,
]);

import { byShape, DIGITS, digitsOf } from '../../recognizer.js';

/** A province, a serial and their remainder by 97. A serial's first zero is left out of the sum. */
function hasCheckDigits(value: string): boolean {
  const digits = digitsOf(value);
  return Number(digits.slice(0, 10).replace(/(?<=^\d\d)0/, '')) % 97 === Number(digits.slice(10));
}

/** The social security number. Twelve bare digits are too often something else, so they need a cue. */
export const nuss = byShape('NUSS', [
  { pattern: /[0-5]\d([ /-])\d{8}\1\d\d/, certain: hasCheckDigits },
  { pattern: /\d\d[ /-]?\d{7,8}[ /-]?\d\d/ },
  DIGITS,
]);

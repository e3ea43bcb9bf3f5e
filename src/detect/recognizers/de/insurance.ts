import { byShape, REFERENCE } from '../../recognizer.js';

/** Each digit is multiplied by its weight, and the products' digits are added up. A letter is its place in the alphabet. */
function hasCheckDigit(value: string, weights: readonly number[]): boolean {
  const digits = value
    .replaceAll(' ', '')
    .replace(/[a-z]/i, (letter) => String(Number.parseInt(letter, 36) - 9).padStart(2, '0'));
  const products = weights.map((weight, i) => weight * Number(digits[i]));
  const sum = products.reduce((total, product) => total + (product % 10) + Math.floor(product / 10), 0);
  return sum % 10 === Number(digits.at(-1));
}

/** The pension insurance number: an office, the date of birth, the birth name's initial, and a serial. */
export const rvnr = byShape('RVNR', [
  {
    pattern: /\d\d ?\d{6} ?[a-z] ?\d\d ?\d/i,
    certain: (value) => hasCheckDigit(value, [2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1]),
  },
]);

/** The lifelong part of the health insurance number. */
export const kvnr = byShape('KVNR', [
  { pattern: /[a-z]\d{9}/i, certain: (value) => hasCheckDigit(value, [1, 2, 1, 2, 1, 2, 1, 2, 1, 2]) },
  REFERENCE,
]);

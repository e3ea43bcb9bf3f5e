import { byShape, DIGITS, digitsOf } from '../../recognizer.js';

/** ISO 7064, MOD 11,10. Among the first ten digits exactly one recurs, twice or three times. */
function isSteuerId(value: string): boolean {
  const digits = Array.from(digitsOf(value), Number);
  const body = digits.slice(0, 10);
  const product = body.reduce((carried, digit) => (2 * ((digit + carried) % 10 || 10)) % 11, 10);
  const recurring = new Set(body.filter((digit, i) => body.indexOf(digit) < i));
  return recurring.size === 1 && new Set(body).size >= 8 && (11 - product) % 10 === digits[10];
}

export const steuerId = byShape('STEUER_ID', [
  { pattern: /[1-9]\d ?\d{3} ?\d{3} ?\d{3}/, certain: isSteuerId },
  DIGITS,
]);

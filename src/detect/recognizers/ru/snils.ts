import { weightedSum } from '../../checksums.js';
import { always, byShape, DIGITS, digitsOf } from '../../recognizer.js';

function hasCheckNumber(value: string): boolean {
  const digits = digitsOf(value);
  return (weightedSum(digits, [9, 8, 7, 6, 5, 4, 3, 2, 1]) % 101) % 100 === Number(digits.slice(9));
}

export const snils = byShape('SNILS', [
  { pattern: /\d{3}-\d{3}-\d{3}[ -]\d\d/, certain: always },
  { pattern: /\d{3} ?\d{3} ?\d{3} ?\d\d/, certain: hasCheckNumber },
  DIGITS,
]);

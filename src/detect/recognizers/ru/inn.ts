import { weightedSum } from '../../checksums.js';
import { byShape, DIGITS } from '../../recognizer.js';

const WEIGHTS = [3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8];

/** A person's number has twelve digits, and the last two check the rest. */
function hasCheckDigits(digits: string): boolean {
  return [10, 11].every(
    (place) => (weightedSum(digits, WEIGHTS.slice(-place)) % 11) % 10 === Number(digits[place]),
  );
}

export const inn = byShape('INN', [{ pattern: /\d{12}/, certain: hasCheckDigits }, DIGITS]);

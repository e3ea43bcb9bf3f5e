import { passesLuhn } from '../../checksums.js';
import { byShape, DIGITS, digitsOf } from '../../recognizer.js';

/** An ICCID begins with 89, the code for telecommunications. */
export const sim = byShape('SIM', [
  { pattern: /89(?: ?\d){17,18}/, certain: (value) => passesLuhn(digitsOf(value)) },
  DIGITS,
]);

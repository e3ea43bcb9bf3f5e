import { passesLuhn } from '../../checksums.js';
import { byShape, DIGITS, digitsOf } from '../../recognizer.js';

/** The first two digits name the body that allocated the device's type. */
export const imei = byShape('IMEI', [
  { pattern: /(?:01|35|86|99)[ -]?\d{6}[ -]?\d{6}[ -]?\d/, certain: (value) => passesLuhn(digitsOf(value)) },
  DIGITS,
]);

import { always, byShape, DIGITS, REFERENCE } from '../recognizer.js';

/** Each US state has its own form, so a licence must be announced. A British one spells out its holder, and needs no cue. */
export const driverLicense = byShape('DRIVER_LICENSE', [
  { pattern: /[A-Z][A-Z9]{4}\d[0156]\d[0-3]\d\d[A-Z9]{2}\d[A-Z]{2}/, certain: always },
  { pattern: /[A-Za-z]\d{3}(?:[ -]\d{2,5}){2,4}/ },
  DIGITS,
  REFERENCE,
]);

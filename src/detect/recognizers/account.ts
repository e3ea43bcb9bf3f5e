import { always, byShape, DIGITS, REFERENCE } from '../recognizer.js';

export const account = byShape('ACCOUNT', [
  // A Russian account of a person or a firm: its class, a currency code, and twelve more digits.
  { pattern: /4[02]\d{3} ?(?:810|840|978) ?\d ?\d{4} ?\d{7}/, certain: always },
  DIGITS,
  REFERENCE,
]);

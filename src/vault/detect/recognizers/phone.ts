import { isPossiblePhoneNumber } from 'libphonenumber-js/min';
import { byShape } from '../recognizer.js';

export const phone = byShape(
  'PHONE',
  { pattern: /\+\d(?:[ .()-]{0,2}\d){6,14}\b/g, certain: (value) => isPossiblePhoneNumber(value) },
  { pattern: /(?<![\w-])(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b/g, certain: () => true },
  { pattern: /(?<![\w+-])\(?\d(?:[ .()-]{0,2}\d){6,11}\b/g },
);

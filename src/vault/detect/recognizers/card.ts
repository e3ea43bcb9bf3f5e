import { passesLuhn } from '../checksums.js';
import { byShape, digitsOf } from '../recognizer.js';

export const card = byShape('CARD', {
  pattern: /(?<![\w+-])(?:\d{12,19}|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5})(?![\w-])/g,
  certain: (value) => passesLuhn(digitsOf(value)),
});

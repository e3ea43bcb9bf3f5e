import { modulo97 } from '../checksums.js';
import { byShape } from '../recognizer.js';

export const iban = byShape('IBAN', {
  pattern: /\b[A-Za-z]{2}\d\d(?:[A-Za-z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)\b/g,
  certain(value) {
    const compact = value.replaceAll(' ', '');
    return modulo97(compact.slice(4) + compact.slice(0, 4)) === 1;
  },
});

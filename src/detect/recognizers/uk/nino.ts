import { byShape } from '../../recognizer.js';

/** The prefixes that are issued. */
const PREFIX = /^(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]/i;

export const nino = byShape('NINO', [
  // In lower case and spaced out, "at 10 15 20 a" would fit.
  {
    pattern: /[a-z]{2}(?: ?\d\d){3} ?[a-d]/i,
    certain: (value) => PREFIX.test(value) && !/^[a-z]{2} /.test(value),
  },
  { pattern: /[a-z]{2}\d{6}/i },
]);

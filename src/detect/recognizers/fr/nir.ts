import { modulo97 } from '../../checksums.js';
import { byShape, DIGITS } from '../../recognizer.js';

/** For the key, Corsica's departments 2A and 2B count as 19 and 18. */
function hasKey(value: string): boolean {
  const digits = value.replace(/[ .-]/g, '').replace(/2a/i, '19').replace(/2b/i, '18');
  return 97 - modulo97(digits.slice(0, 13)) === Number(digits.slice(13));
}

export const nir = byShape('NIR', [
  {
    pattern: /[1-478][ .-]?\d\d[ .-]?\d\d[ .-]?(?:\d\d|2[ab])[ .-]?\d{3}[ .-]?\d{3}[ .-]?\d\d/i,
    certain: hasKey,
  },
  DIGITS,
]);

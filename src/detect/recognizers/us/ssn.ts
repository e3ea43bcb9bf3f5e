import { byShape, DIGITS } from '../../recognizer.js';

/** No group is ever all zeros, and no area is 666. Areas from 900 are taxpayer numbers, which are as personal. */
export const ssn = byShape('SSN', [
  { pattern: /\d{3}([ -])\d\d\1\d{4}/, certain: (value) => !/^(?:000|666)|^\d{3}.00|0000$/.test(value) },
  DIGITS,
]);

import { byShape } from '../recognizer.js';

/** Most countries' numbers are six to nine digits, some with letters among them. */
export const passport = byShape('PASSPORT', [
  { pattern: /(?=[a-z]{0,3} ?\d)(?:[A-Z]{1,2} )?[a-zA-Z\d]{6,10}(?<=\d[a-zA-Z\d]{0,5})/ },
  { pattern: /[a-zA-Z]{1,3}\d[a-zA-Z\d]{4,8}|\d(?: ?\d){5,9}/ },
]);

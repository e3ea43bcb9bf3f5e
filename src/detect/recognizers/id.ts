import { byShape, DIGITS, isQuantity, matchesOf, REFERENCE, type Recognizer } from '../recognizer.js';

const announced = byShape('ID', [DIGITS, REFERENCE]);

const LONG_NUMBER = /(?<![\p{L}\d_#№]|\d[.,-]|[=/] ?|": ?)\d{9,20}(?![\p{L}\d_]|[.,-]\d)/gu;
const SHORT_ANSWER = 6;
const UNIX_TIME = /^1[4-9]\d{8}(?:\d{3})?$/;

/** A long number that is nearly all of a message was asked for, even when the question is not in sight. */
export const id: Recognizer = function* (scan) {
  yield* announced(scan);
  if (!scan.hasDigits || scan.words.length > SHORT_ANSWER || scan.lead.key !== undefined) return;
  for (const { 0: value, index } of matchesOf(LONG_NUMBER, scan.text)) {
    const span = { start: index, end: index + value.length, type: value.length === 16 ? 'CARD' : 'ID' };
    const harmless = UNIX_TIME.test(value) || value.endsWith('000000') || isQuantity(scan, span);
    if (!harmless && !scan.cueFor(span).types.includes('OTHER')) yield { ...span, doubtful: true };
  }
};

import { modulo97 } from '../checksums.js';
import { byShape, matchesOf, type Recognizer } from '../recognizer.js';

const CANDIDATE = /\b[a-z]{2}\d\d(?:[a-z\d]{11,30}|(?:[ -][a-z\d]{4}){2,7}(?:[ -][a-z\d]{1,3})?)\b/gi;
const SHORTEST = 15;

/** A word of four letters may follow a spaced IBAN and look like one more group, so groups are dropped until the check holds. */
const checked: Recognizer = function* (scan) {
  for (const { 0: candidate, index } of scan.hasDigits ? matchesOf(CANDIDATE, scan.text) : []) {
    for (let value = candidate; value.length >= SHORTEST; value = value.replace(/[ -]?[a-z\d]+$/i, '')) {
      const compact = value.replace(/[ -]/g, '');
      if (compact.length < SHORTEST || modulo97(compact.slice(4) + compact.slice(0, 4)) !== 1) continue;
      // One hexadecimal hash in a hundred passes too.
      if (!/^[a-f\d]{32}$/.test(value))
        yield { start: index, end: index + value.length, type: 'IBAN', announced: true };
      break;
    }
  }
};

const announced = byShape('IBAN', [
  { pattern: /[a-z]{2} ?\d\d(?:[a-z\d]{8,30}|(?: [a-z]{4})?(?: [a-z]{0,3}\d[a-z\d]{0,3}){2,8})/i },
]);

export const iban: Recognizer = (scan) => [...checked(scan), ...announced(scan)];

import { modulo97 } from '../checksums.js';
import { byShape, type Recognizer } from '../recognizer.js';

/** It may be wrapped over a line, or glued to its label. */
const CANDIDATE =
  /(?:\b|(?<=\biban))[a-z]{2}\d\d(?:(?:(?:[ -]| ?\r?\n {0,8})?[a-z\d]{4}){2,7}(?:(?:[ -]| ?\r?\n {0,8})?[a-z\d]{1,3})?|[a-z\d]{1,29}\r?\n[a-z\d]{1,29})\b/gi;
const SHORTEST = 15;

const checked: Recognizer = function* ({ text, hasDigits }) {
  for (let from = 0; hasDigits;) {
    CANDIDATE.lastIndex = from;
    const { 0: candidate, index = 0 } = CANDIDATE.exec(text) ?? {};
    if (candidate === undefined) return;
    const value = ibanAtStartOf(candidate);
    if (value) yield { start: index, end: index + value.length, type: 'IBAN', announced: true };
    // What a candidate has taken in beyond that may be the next one.
    from = index + (value?.length ?? 1);
  }
};

/** A word of four letters may follow a spaced IBAN and look like one more group, so groups are dropped until the check holds. */
function ibanAtStartOf(candidate: string): string | undefined {
  for (let value = candidate; value.length >= SHORTEST; value = value.replace(/[\s-]*[a-z\d]+$/i, '')) {
    const compact = value.replace(/[\s-]/g, '');
    // One hexadecimal hash in a hundred passes too.
    if (compact.length >= SHORTEST && modulo97(compact.slice(4) + compact.slice(0, 4)) === 1)
      return /^[a-f\d]{32}$/.test(value) ? undefined : value;
  }
  return undefined;
}

const announced = byShape('IBAN', [
  { pattern: /[a-z]{2} ?\d\d(?:[a-z\d]{8,30}|(?: [a-z]{4})?(?: [a-z]{0,3}\d[a-z\d]{0,3}){2,8})/i },
]);

export const iban: Recognizer = (scan) => [...checked(scan), ...announced(scan)];

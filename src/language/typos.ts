import { wordsOfAll } from './languages.js';
import { flagsOf, Is } from './lexicon.js';

const SHORT_WORDS = wordsOfAll(({ names }) => names?.shortWords);
const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';

/** Whether one letter left out, added, changed, or swapped with its neighbour turns one word into the other. */
export function isOneTypoFrom(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [x, y] = [a.slice(same), b.slice(same)];
  return (
    x.slice(1) === y ||
    x === y.slice(1) ||
    x.slice(1) === y.slice(1) ||
    x.charAt(1) + x.charAt(0) + x.slice(2) === y
  );
}

/** Whether one typo turns a common word, or two in a row, into this word. */
export function isMistyped(folded: string): boolean {
  const isCommon = (word: string): boolean => word.length > 3 && (flagsOf(word) & Is.Common) !== 0;
  const isShort = (word: string): boolean => SHORT_WORDS.has(word);
  if (isShort(folded.replace(/(.)\1+$/, '$1')) || /(.)\1\1/.test(folded)) return true;
  for (let i = 0; i <= folded.length; i++) {
    const [head, tail] = [folded.slice(0, i), folded.slice(i)];
    if (
      (folded.length > 5 && isCommon(head + tail.slice(1))) ||
      isCommon(head + tail.charAt(1) + tail.charAt(0) + tail.slice(2))
    )
      return true;
    if ([head, tail].every((part) => isCommon(part) || isShort(part))) return true;
    for (const letter of folded.length > 4 ? ALPHABET : '') {
      // Nearly every short word is one changed letter away from a common one.
      if (isCommon(head + letter + tail) || (folded.length > 6 && isCommon(head + letter + tail.slice(1))))
        return true;
    }
  }
  return false;
}

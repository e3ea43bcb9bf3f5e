import { readFileSync } from 'node:fs';
import { builtFile } from '../platform/built-file.js';

export const LEXICON_FILE = 'lexicon.txt';

/** What a word can be. Of Russian words it has only names and towns. A word may be several of these. */
export const Is = {
  /** Among the 11,000 commonest English words. */
  Common: 1,
  Ordinary: 2,
  Rare: 4,
  Given: 8,
  Family: 16,
  /** A name that an English reader knows at once. */
  Familiar: 32,
  /** A country, a region or a large city. */
  Place: 64,
  Town: 128,
  /** A company, a product, a nationality or a technical term. */
  Thing: 256,
  /** A month or a day of the week. */
  Date: 512,
  Food: 1024,
} as const;

let table: Map<string, number> | undefined;

/** The flags of a folded word, or of two with a space between. 0 for a word that is in no list. */
export function flagsOf(folded: string): number {
  return (table ??= load()).get(folded) ?? 0;
}

function load(): Map<string, number> {
  const flags = new Map<string, number>();
  for (const line of readFileSync(builtFile(LEXICON_FILE), 'utf8').split('\n')) {
    const [flag, ...words] = line.split(',');
    for (const word of words) flags.set(word, Number(flag));
  }
  return flags;
}

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';

/** Whether one slip of the fingers turns a common word, or two, into this one. */
export function isMistyped(folded: string): boolean {
  const isCommon = (word: string): boolean => word.length > 3 && (flagsOf(word) & Is.Common) !== 0;
  const isShort = (word: string): boolean => /^(?:no|ok|yes|my|the|and|you|bye|for)$/.test(word);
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

import { readFileSync } from 'node:fs';
import { builtFile } from '../platform/built-file.js';

export const LEXICON_FILE = 'lexicon.txt';

/** What a word can be. In other alphabets than Latin, the lexicon has only names and towns. A word may be several of these. */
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

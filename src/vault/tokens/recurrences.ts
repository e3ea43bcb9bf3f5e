import type { Span } from '../../domain/pii.js';
import { wordsOfAll } from '../../language/languages.js';
import { isStopWord } from '../../language/terms.js';
import type { Scan } from '../detect/scan.js';
import { foldedWords } from './identity.js';

const WORD_NAMES = wordsOfAll((language) => language.wordNames);
const MOST_WORDS = 24;
const OPENING = 3;

/** Finds values again, whatever their letter case and whatever stands between their words. */
export class Recurrences {
  readonly #types = new Map<string, string>();
  readonly #openings = new Set<string>();

  add(type: string, spelling: string): void {
    const words = foldedWords(spelling);
    for (const key of type === 'PERSON' ? [...words, words.join('')] : [words.join('')]) {
      this.#types.set(key, type);
      this.#openings.add(key.slice(0, OPENING));
    }
  }

  *find({ words }: Scan): Iterable<Span> {
    if (this.#types.size === 0) return;
    for (let from = 0; from < words.length; from++) {
      let joined = '';
      for (let to = from; to < words.length && to < from + MOST_WORDS; to++) {
        joined += words[to]!.folded;
        if (joined.length >= OPENING && !this.#openings.has(joined.slice(0, OPENING))) break;
        const type = this.#types.get(joined);
        const everyday = from === to && (WORD_NAMES.has(joined) || isStopWord(joined));
        if (type && !everyday) yield { start: words[from]!.start, end: words[to]!.end, type };
      }
    }
  }
}

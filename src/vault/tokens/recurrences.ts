import type { Span } from '../../domain/pii.js';
import { wordsOfAll } from '../../language/languages.js';
import { isStopWord } from '../../language/terms.js';
import type { Scan } from '../detect/scan.js';
import { foldedWords } from './identity.js';

const WORD_NAMES = wordsOfAll((language) => language.wordNames);
const MOST_WORDS = 24;

/** Finds values again, whatever their letter case and whatever stands between their words. */
export class Recurrences {
  readonly #types = new Map<string, string>();

  add(type: string, spelling: string): void {
    const words = foldedWords(spelling);
    this.#types.set(words.join(''), type);
    if (type === 'PERSON') for (const word of words) this.#types.set(word, type);
  }

  *find({ words }: Scan): Iterable<Span> {
    if (this.#types.size === 0) return;
    for (const [index, first] of words.entries()) {
      let joined = '';
      for (const last of words.slice(index, index + MOST_WORDS)) {
        joined += last.folded;
        const type = this.#types.get(joined);
        const everyday = first === last && (WORD_NAMES.has(joined) || isStopWord(joined));
        if (type && !everyday) yield { start: first.start, end: last.end, type };
      }
    }
  }
}

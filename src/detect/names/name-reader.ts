import { isInflected, NON_LATIN_LETTERS, readingsOf } from '../../language/alphabets.js';
import { patternOfAll, wordsOfAll } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { isCapitalised } from '../../language/words.js';
import type { Scan } from '../scan.js';
import { isUpperCase } from './context.js';
import { wordKindOf, type WordKind } from './word-kinds.js';

export const PARTICLES = wordsOfAll(({ names }) => names?.particles);
const ONE_LETTER_WORDS = wordsOfAll(({ names }) => names?.oneLetterWords);
const AFTER_APOSTROPHE = wordsOfAll(({ names }) => names?.afterApostrophe);
const AFTER_HYPHEN = wordsOfAll(({ names }) => names?.afterHyphen);
const PRONOUN = new RegExp(`^${patternOfAll(({ names }) => names?.oneLetterPronoun)}$`);
const NON_LATIN_LETTER = new RegExp(`^[${NON_LATIN_LETTERS}]$`);

/** A text's words as possible parts of names, by index. An index outside the text has the kind `never`. */
export class NameReader {
  readonly #kinds: (WordKind | undefined)[];

  constructor(readonly scan: Scan) {
    this.#kinds = scan.words.map(() => undefined);
  }

  kind(at: number): WordKind {
    const word = this.scan.words[at];
    return word ? (this.#kinds[at] ??= this.#isFragment(at) ? 'never' : wordKindOf(word.folded)) : 'never';
  }

  is(at: number, ...kinds: WordKind[]): boolean {
    return kinds.includes(this.kind(at));
  }

  folded(at: number): string {
    return this.scan.words[at]?.folded ?? '';
  }

  has(at: number, flags: number): boolean {
    return (flagsOf(this.folded(at)) & flags) !== 0;
  }

  isInflected(at: number): boolean {
    return isInflected(this.folded(at));
  }

  hasCapital(at: number): boolean {
    const word = this.scan.words[at];
    return word !== undefined && isCapitalised(word.text);
  }

  /** Capitalised, and not all in capitals: only then does the letter case say anything. */
  isCased(at: number): boolean {
    const word = this.scan.words[at];
    return word !== undefined && isCapitalised(word.text) && !isUpperCase(word);
  }

  /** Whether a word follows the one before it as the words of one name do. */
  isJoined(at: number): boolean {
    if (at <= 0 || at >= this.scan.words.length) return false;
    const gap = this.scan.gap(at);
    const afterLetter = this.folded(at - 1).length === 1;
    return gap === ' ' || gap === '-' || (afterLetter && /^(?:'|\. ?)$/.test(gap));
  }

  /** Whether a word is a number, or begins with one. */
  isNumber(at: number): boolean {
    return /^\d/.test(this.folded(at));
  }

  isInitial(at: number): boolean {
    const { text = '' } = this.scan.words[at] ?? {};
    if (!/^\p{L}$/u.test(text) || this.scan.gap(at) === "'") return false;
    const dotted = this.scan.gap(at + 1).startsWith('.');
    if (this.hasCapital(at))
      return (
        dotted ||
        (this.isCased(at - 1) && this.isCased(at + 1) && !PRONOUN.test(text) && !this.isInflected(at))
      );
    if (this.isInflected(at)) {
      const surname = (other: number): boolean => this.is(other, 'family', 'wordFamily');
      const afterName =
        surname(at - 1) || this.is(at - 1, 'given') || (this.folded(at - 1).length === 1 && surname(at - 2));
      // Without its dot, a letter that is also a word counts only as one of a pair, or at the very end.
      const paired = this.is(at - 1, 'family')
        ? NON_LATIN_LETTER.test(this.scan.words[at + 1]?.text ?? '')
        : this.is(at - 2, 'family') && this.folded(at - 1).length === 1;
      return afterName && (dotted || paired || (at === this.scan.words.length - 1 && !PRONOUN.test(text)));
    }
    return !ONE_LETTER_WORDS.has(text) && this.is(at - 1, 'given', 'wordGiven', 'unknown');
  }

  isParticle(at: number): boolean {
    return (
      PARTICLES.has(this.folded(at)) &&
      this.isJoined(at + 1) &&
      (!this.is(at, 'given') || this.scan.gap(at + 1) === '-')
    );
  }

  isPlace(at: number): boolean {
    return this.isInflected(at)
      ? readingsOf(this.folded(at)).place >= 0.5
      : this.has(at, Is.Place | Is.Town | Is.Thing);
  }

  /** Whether the word belongs to a cue such as "card" or "phone number". */
  isCue(at: number): boolean {
    return this.scan.cueAt(at) !== undefined;
  }

  /** Part of an identifier, a path, a domain or a contraction such as "don't". */
  #isFragment(at: number): boolean {
    const { scan } = this;
    const [before, after] = [scan.gap(at), scan.gap(at + 1)];
    const glued = (gap: string, other: number): boolean =>
      this.folded(other) !== '' &&
      (gap === '' ||
        gap === '_' ||
        (gap === '.' &&
          this.folded(other).length > 1 &&
          this.folded(at).length > 1 &&
          !this.isInflected(at) &&
          !this.hasCapital(Math.max(at, other))));
    return (
      glued(before, at - 1) ||
      glued(after, at + 1) ||
      /[@\\]$/.test(before) ||
      /^[(@=]/.test(after) ||
      (after === "'" && AFTER_APOSTROPHE.has(this.folded(at + 1))) ||
      (after === '-' && AFTER_HYPHEN.has(this.folded(at + 1)))
    );
  }
}

import type { Span } from '../../domain/pii.js';
import { addTo } from '../../platform/lists.js';
import { isEveryday } from '../names/everyday.js';
import { isQuantity } from '../recognizer.js';
import { datesIn } from '../recognizers/birth-date.js';
import type { Scan } from '../scan.js';
import { foldedWords, identityOf } from './identity.js';

const MOST_WORDS = 32;
const LONGEST_GAP = 6;
/** Values are filed under their first characters, and phone numbers under their last. */
const OPENING = 3;
const PHONE_TAIL = 7;
const LONGEST_PHONE_PREFIX = 6;
/** A value shorter than this is never matched in more pieces than it had: 4417 is not the price 44.17. */
const SHORT_VALUE = 7;

/** Finds values again, whatever their letter case and whatever stands between their words. */
export class ValueFinder {
  readonly #values = new Map<string, { type: string; words: number; fewestWords: number }>();
  /** The length of the longest value with each opening. */
  readonly #openings = new Map<string, number>();
  readonly #birthDates = new Set<string>();
  readonly #phones = new Map<string, string[]>();

  /** With `evenEveryday`, a value that is one everyday word, or very short, is found too. With `asCut`, a short one is not found in fewer pieces: 1.2.3.4 is not 1234. */
  add(type: string, spelling: string, { evenEveryday = false, asCut = false } = {}): void {
    const words = foldedWords(spelling);
    const joined = words.join('');
    if (
      !evenEveryday &&
      (joined.length < OPENING || (words.length === 1 && !/\d/.test(joined) && isEveryday(joined)))
    )
      return;
    this.#values.set(joined, { type, words: words.length, fewestWords: asCut ? words.length : 1 });
    const opening = joined.slice(0, OPENING);
    this.#openings.set(opening, Math.max(joined.length, this.#openings.get(opening) ?? 0));

    if (type === 'BIRTH_DATE' && /\d{4}/.test(spelling)) this.#birthDates.add(identityOf(type, spelling));
    const number = type === 'PHONE' ? identityOf(type, spelling) : '';
    if (number.length >= PHONE_TAIL) addTo(this.#phones, number.slice(-PHONE_TAIL), number);
  }

  find(scan: Scan): Span[] {
    const spans: Span[] = [];
    if (this.#values.size === 0) return spans;
    const { words, text } = scan;
    for (const { identity, ...range } of this.#birthDates.size > 0 && scan.hasDigits ? datesIn(text) : []) {
      if (this.#birthDates.has(identity)) spans.push({ ...range, type: 'BIRTH_DATE' });
    }
    for (let from = 0; from < words.length; from++) {
      let joined = '';
      for (let to = from; to < words.length && to - from < MOST_WORDS; to++) {
        const word = words[to]!;
        if (to > from && (word.start - words[to - 1]!.end > LONGEST_GAP || scan.gap(to).includes('\ufffc')))
          break;
        joined += word.folded;
        const maybePhone = this.#phones.size > 0 && /^\d{1,18}$/.test(joined);
        if (
          !maybePhone &&
          joined.length >= OPENING &&
          joined.length > (this.#openings.get(joined.slice(0, OPENING)) ?? 0)
        )
          break;

        const type =
          this.#typeOf(joined, to - from + 1) ?? (maybePhone && this.#isPhone(joined) ? 'PHONE' : undefined);
        if (type === undefined) continue;
        const { start } = words[from]!;
        const span = {
          start: start - (/[+@(]/.test(text.charAt(start - 1)) && opensValue(text, start, word.end) ? 1 : 0),
          end: word.end,
          type,
        };
        if (joined.length >= SHORT_VALUE || !isPartOfNumber(scan, span)) spans.push(span);
      }
    }
    return spans;
  }

  #typeOf(joined: string, words: number): string | undefined {
    const value = this.#values.get(joined);
    const fits =
      value && (joined.length >= SHORT_VALUE || (value.fewestWords <= words && words <= value.words));
    return fits ? value.type : undefined;
  }

  #isPhone(digits: string): boolean {
    const numbers = this.#phones.get(digits.slice(-PHONE_TAIL)) ?? [];
    return numbers.some(
      (number) => digits.endsWith(number) && digits.length - number.length <= LONGEST_PHONE_PREFIX,
    );
  }
}

/** A bracket belongs to a value only if it closes inside it. */
function opensValue(text: string, start: number, end: number): boolean {
  return text[start - 1] !== '(' || text.slice(start, end).includes(')');
}

function isPartOfNumber(scan: Scan, span: Span): boolean {
  const { text } = scan;
  return (
    /\d[.,/-]$/.test(text.slice(Math.max(0, span.start - 2), span.start)) ||
    /^[.,/-]\d/.test(text.slice(span.end, span.end + 2)) ||
    isQuantity(scan, span)
  );
}

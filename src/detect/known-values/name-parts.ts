import type { Span } from '../../domain/pii.js';
import { isCapitalised } from '../../language/words.js';
import { readsAsName } from '../names/context.js';
import { isEveryday } from '../names/everyday.js';
import { PARTICLES } from '../names/name-reader.js';
import type { Scan } from '../scan.js';
import { foldedWords, namePart } from './identity.js';

/** The words of the names that a space knows. Each is found by itself, in any letter case and any inflected form. */
export class NameParts {
  /** For each part, the numbers of the people who bear it. */
  readonly #bearers = new Map<string, Set<number>>();
  readonly #parts = new Map<number, Set<string>>();

  add(spelling: string, person: number): void {
    for (const part of partsOfName(spelling)) {
      this.#bearers.set(part, (this.#bearers.get(part) ?? new Set<number>()).add(person));
      this.#parts.set(person, (this.#parts.get(person) ?? new Set<string>()).add(part));
    }
  }

  /** For each part of a name, its first bearer. Only the first bearer can be known by that part alone. */
  bearersOfAny(spelling: string): number[] {
    return partsOfName(spelling).flatMap((part) => this.#bearers.get(part)?.values().next().value ?? []);
  }

  /** Whether a name holds every part that is known of a person's. */
  isWithin(person: number, spelling: string): boolean {
    const parts = partsOfName(spelling);
    return [...(this.#parts.get(person) ?? [])].every((part) => parts.includes(part));
  }

  /** The people whose names hold every part of this one. */
  bearersOf(spelling: string): number[] {
    const [first, ...others] = partsOfName(spelling).map((part) => this.#bearers.get(part));
    return [...(first ?? [])].filter((person) => others.every((bearers) => bearers?.has(person)));
  }

  find(scan: Scan): Span[] {
    if (this.#bearers.size === 0) return [];
    const { words } = scan;
    const bearers = words.map(({ folded }) => this.#bearers.get(namePart(withoutYear(folded))));
    const withNext = (index: number): boolean =>
      /^[ -]$/.test(scan.gap(index + 1)) &&
      words[index]?.folded !== words[index + 1]?.folded &&
      shareOne(bearers[index], bearers[index + 1]);

    return words.flatMap((word, index) => {
      if (!bearers[index]) return [];
      // Only a name that is also an everyday word still needs its context, or the rest of the name beside it.
      const plain = !isEveryday(word.folded) && (word.folded.length > 2 || isCapitalised(word.text));
      const beside = (other: number): boolean =>
        isCapitalised(word.text) || !isEveryday(words[other]?.folded ?? '');
      const found =
        plain ||
        (withNext(index) && beside(index + 1)) ||
        (withNext(index - 1) && beside(index - 1)) ||
        readsAsName(scan, index);
      return found ? [{ start: word.start, end: word.end, type: 'PERSON' }] : [];
    });
  }
}

/** Initials, numbers and the likes of "van" are no use alone. A particle that comes first or last is a name: Ben, Al. */
export function partsOfName(spelling: string): string[] {
  return foldedWords(spelling)
    .filter(
      (word, i, words) => /^\D{2}/.test(word) && !(PARTICLES.has(word) && i > 0 && i < words.length - 1),
    )
    .map(namePart);
}

function shareOne(a: ReadonlySet<number> | undefined, b: ReadonlySet<number> | undefined): boolean {
  if (!a || !b) return false;
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a];
  for (const person of fewer) if (more.has(person)) return true;
  return false;
}

/** People put a number after their name to make a login of it. */
function withoutYear(folded: string): string {
  return folded.charCodeAt(folded.length - 1) > 0x39 ? folded : folded.replace(/(?<=\D{4})\d{1,4}$/, '');
}

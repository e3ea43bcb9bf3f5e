import { RE2JS } from 're2js';
import type { Recognizer } from '../detect/recognizer.js';

/** No match is longer than this. */
const LONGEST_MATCH = 200;
const STEP = 400;
/** The time for each character grows with the compiled pattern's size. */
const MAX_PROGRAM_SIZE = 500;

/**
 * Compiles a tenant's regular expression with RE2, which does not backtrack. Even RE2 may scan to the end of the
 * text for each of many matches, so the text is searched in overlapping windows. Throws if the pattern is
 * unusable.
 */
export function customPattern(type: string, source: string): Recognizer {
  if (source.includes('\b'))
    throw new RangeError('it holds a backspace, which is what \\b means in double quotes; use single quotes');
  if (/\\b\[?[^\p{ASCII}]|[^\p{ASCII}]\]?[+*?]?\\b/u.test(source))
    throw new RangeError('\\b works only beside Latin letters and digits; leave it out');
  const pattern = RE2JS.compile(source);
  if (pattern.programSize() > MAX_PROGRAM_SIZE)
    throw new RangeError('it is too large; split it, or use smaller repeat counts');
  if (pattern.matches('')) throw new RangeError('it matches the empty text');

  return function* ({ text }) {
    let reached = 0;
    for (let from = 0; from < text.length; from += STEP) {
      // One character before the window shows whether it begins in the middle of a word.
      const offset = Math.max(0, from - 1);
      const matcher = pattern.matcher(text.slice(offset, from + STEP + LONGEST_MATCH));
      const first = Math.max(from, reached) - offset;
      for (
        let found = first < STEP + 1 && matcher.find(first);
        found && offset + matcher.start() < from + STEP;
        found = matcher.find()
      ) {
        reached = offset + matcher.end();
        if (matcher.end() > matcher.start())
          yield { start: offset + matcher.start(), end: reached, type, announced: true };
      }
    }
  };
}

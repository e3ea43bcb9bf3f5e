import type { PiiType, Range, Span } from '../domain/pii.js';
import type { Announced } from '../language/detection/cues.js';
import { patternOfAll, wordsOfAll } from '../language/languages.js';
import type { Scan } from './scan.js';

export interface Finding extends Span {
  /** A cue points to the value. Of two findings that cover the same text, an announced one gives the type. */
  announced?: boolean;
  /** Only its shape or a loose cue marks the value, so the head may overrule the finding. */
  doubtful?: boolean;
  /** The value is masked here, but is not looked for in other texts. */
  unsure?: boolean;
}

/** Finds one kind of value. It must take time in proportion to the text, whatever the text. */
export type Recognizer = (scan: Scan) => Iterable<Finding>;

export interface Shape {
  /** Use bounded repeats only. `byShape` adds the boundaries, so that no part of a longer value matches. */
  pattern: RegExp;
  /** Whether a match counts with no cue: usually its checksum. Left out, a match needs a cue. */
  certain?: (value: string) => boolean;
}

/** Marks every finding as doubtful. Use it for a recognizer that has no checksum and no unmistakable form. */
export function doubtful(recognize: Recognizer): Recognizer {
  return function* (scan) {
    for (const finding of recognize(scan)) yield { ...finding, doubtful: true };
  };
}

const UNITS = wordsOfAll(({ cues }) => cues?.units);

/** Below this many digits a value is easily something else, so its cue must lead straight to it. */
const SHORT_VALUE = 7;

/** In "my accounts are 1234567 and 7654321" one cue speaks for both. */
const NEXT_IN_LIST = new RegExp(`^(?:,|,? ${patternOfAll(({ cues }) => cues?.conjunctions)}) $`);

/** A run of 4 to 24 digits, in whatever groups: what follows a cue such as "my account number is". */
export const DIGITS: Shape = { pattern: /\d(?:[ -]?\d){3,23}/ };

/** A reference such as AB-123456/7: letters and digits, with at least three digits. */
export const REFERENCE: Shape = {
  pattern: /(?=[\p{L}/-]{0,8}\d[\p{L}/-]{0,8}\d[\p{L}/-]{0,8}\d)[\p{L}\d](?:[/-]?[\p{L}\d]){3,29}/u,
};

/**
 * Pattern, checksum and context. A match counts when it is announced as this type, whatever its checksum; or
 * when it is certain by itself and not announced as something harmless, such as an order.
 */
export function byShape(type: PiiType, shapes: readonly Shape[], cue: Announced = type): Recognizer {
  const whole = shapes.map(({ pattern, certain }) => ({ pattern: wholeValue(pattern), certain }));
  return function* (scan) {
    if (!scan.hasDigits) return;
    const mayBeAnnounced = scan.asked.includes(cue) || scan.cues.some(({ values }) => values.includes(cue));
    for (const { pattern, certain } of whole) {
      if (!certain && !mayBeAnnounced) continue;
      let lastAnnouncedEnd = 0;
      for (const { 0: value, index } of matchesOf(pattern, scan.text)) {
        const span = { start: index, end: index + value.length, type };
        if (isQuantity(scan, span)) continue;
        const { types, direct, near = false } = scan.cueFor(span);
        const listed =
          lastAnnouncedEnd > 0 &&
          digitsOf(value).length >= SHORT_VALUE - 1 &&
          NEXT_IN_LIST.test(scan.text.slice(lastAnnouncedEnd, Math.min(index, lastAnnouncedEnd + 12)));
        const cued = types.includes(cue) && (direct || isInReach(value, cue, near));
        if ((cued || listed) && !isDate(value)) {
          lastAnnouncedEnd = span.end;
          yield { ...span, announced: true };
        } else if (!(types.includes('OTHER') && direct) && certain?.(value)) yield span;
      }
    }
  };
}

/** Whether a value is distinctive enough to count although other words stand between it and its cue. */
function isInReach(value: string, cue: Announced, near: boolean): boolean {
  const digits = digitsOf(value).length;
  if (digits >= SHORT_VALUE || (cue === 'CODE' && digits === 6)) return true;
  if (!near) return false;
  const hasLettersOrMarks = /\D/.test(value.replaceAll(' ', ''));
  const isYear = /^(?:19|20)\d\d$/.test(value);
  return (digits >= 5 && hasLettersOrMarks) || (cue === 'CODE' && digits >= 4 && !isYear);
}

/** Unlike `matchAll`, this does not compile the pattern anew for each text. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Not glued to a letter or a digit, nor by a dot, a comma or a hyphen to more of the same number. */
function wholeValue({ source, flags }: RegExp): RegExp {
  const start = String.raw`(?<![\p{L}\d]_?|\d[.,]|[\p{L}\d]-(?<=\d.{0,4}))`;
  const end = String.raw`(?!_?[\p{L}\d]|[.:]\d|,\d\d?\b|-(?=[\p{L}]{0,4}\d))`;
  return new RegExp(`${start}(?:${source})${end}`, `gu${flags.includes('i') ? 'i' : ''}`);
}

export function isQuantity(scan: Scan, { start, end }: Range): boolean {
  if (/[$€£₽₹¥] ?$/.test(scan.text.slice(Math.max(0, start - 2), start))) return true;
  const next = scan.words[scan.wordAt(end)];
  return (
    /^ ?[%$€£₽]/.test(scan.text.slice(end, end + 2)) ||
    (next?.start === end + 1 && scan.text[end] === ' ' && UNITS.has(next.folded))
  );
}

function isDate(value: string): boolean {
  return /^(?:(?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d|[0-3]?\d([./-])[0-3]?\d\2(?:19|20)\d\d)(?: \d\d)?$/.test(
    value,
  );
}

export function digitsOf(value: string): string {
  return value.replace(/\D/g, '');
}

export function always(): boolean {
  return true;
}

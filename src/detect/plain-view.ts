import type { Range } from '../domain/pii.js';
import { countWhile } from '../platform/lists.js';

/** A text as the recognizers see it, with the way back to the original's offsets. */
export interface PlainView {
  text: string;
  toOriginal(range: Range): Range;
}

/** Stands in for a token, so that no recognizer reads the words in it. In plain view, a run of fillers becomes one. */
export const FILLER = '\ufffc';

interface Edit {
  plain: Range;
  original: Range;
}

/** Anything but the basic Cyrillic letters and the ASCII characters that begin no escape. Most texts have none. */
const MAY_BE_DISGUISED = /[^\n -$'-[\]-~\u0410-\u044f]/;

/** Each alternative is one character of the plain text in disguise, or none at all. */
const DISGUISED = new RegExp(
  [
    String.raw`\p{L}\p{M}{1,8}`,
    String.raw`\p{Cf}|\ufffc+`,
    String.raw`[\u00a0\u1680\u2000-\u200a\u2010-\u2013\u2018\u2019\u02bc\u202f\u205f\u2212\u3000\uff01-\uff5e]`,
    String.raw`[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u{1d400}-\u{1d7ff}]`,
    String.raw`%[2-7][\dA-Fa-f]|%[C-Dc-d][\dA-Fa-f]%[89ABab][\dA-Fa-f]|%[Ee][\dA-Fa-f](?:%[89ABab][\dA-Fa-f]){2}`,
    String.raw`\\u[\dA-Fa-f]{4}|\\[nrt"@_./\\-]`,
    String.raw`&(?:nbsp|amp|#64|#46);`,
  ].join('|'),
  'gu',
);

const SPELLED: Record<string, string> = {
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&nbsp;': ' ',
  '&amp;': '&',
  '&#64;': '@',
  '&#46;': '.',
};

/** Where the digit zero is in the scripts whose digits have no compatibility form. */
const ZEROS = [0x660, 0x6f0, 0x966];

/** Undoes what pasting does to text: odd spaces, invisible and full-width characters, split accents, and escapes. */
export function plainView(original: string): PlainView {
  if (!MAY_BE_DISGUISED.test(original)) return { text: original, toOriginal: (range) => range };

  const edits: Edit[] = [];
  let shift = 0;
  const text = original.replace(DISGUISED, (disguised: string, start: number) => {
    const plain = undisguise(disguised);
    if (plain.length !== disguised.length) {
      edits.push({
        plain: { start: start + shift, end: start + shift + plain.length },
        original: { start, end: start + disguised.length },
      });
      shift += plain.length - disguised.length;
    }
    return plain;
  });

  /** The original characters that one unit of the plain text comes from. */
  function sourceOf(index: number): Range {
    const edit = lastEditFrom(edits, index);
    if (edit && index < edit.plain.end) return edit.original;
    const start = edit ? edit.original.end + index - edit.plain.end : index;
    return { start, end: start + 1 };
  }
  return {
    text,
    toOriginal: ({ start, end }) => ({ start: sourceOf(start).start, end: sourceOf(end - 1).end }),
  };
}

function undisguise(disguised: string): string {
  if (disguised.startsWith(FILLER)) return FILLER;
  const character = unescape(disguised);
  if (/\p{Cf}/u.test(character)) return '';
  if (/[\u2010-\u2013\u2212]/.test(character)) return '-';
  if (/[\u2018\u2019\u02bc]/.test(character)) return "'";
  const code = character.charCodeAt(0);
  const zero = ZEROS.find((start) => code >= start && code < start + 10);
  return zero === undefined ? character.normalize('NFKC') : String(code - zero);
}

function unescape(disguised: string): string {
  if (disguised.startsWith('\\u')) return String.fromCharCode(Number.parseInt(disguised.slice(2), 16));
  if (disguised.startsWith('%')) return Buffer.from(disguised.replaceAll('%', ''), 'hex').toString();
  return SPELLED[disguised] ?? (disguised.startsWith('\\') ? disguised.slice(1) : disguised);
}

function lastEditFrom(edits: readonly Edit[], index: number): Edit | undefined {
  return edits[countWhile(edits, (edit) => edit.plain.start <= index) - 1];
}

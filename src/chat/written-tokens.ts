/** Finds tokens as models write them: in any letter case, in any brackets or none, escaped, or with another separator. */
import type { Range } from '../domain/pii.js';
import { formatToken, numberedTokensIn } from '../domain/tokens.js';

export interface WrittenToken extends Range {
  /** The token in its own form, such as `[PERSON_1]`. */
  token: string;
  /** The token as it was written, without brackets and backslashes. */
  spelling: string;
  form: 'exact' | 'bracketed' | 'bare';
}

/** Longer pairs come first. Round brackets and quotation marks belong to the sentence, so they stay. */
const BRACKETS = [
  ['\\\\[', '\\\\]'],
  ['\\[', '\\]'],
  ['\\<', '\\>'],
  ['\\u003c', '\\u003e'],
  ['\\u3010', '\\u3011'],
  ['&lt;', '&gt;'],
  ['%5B', '%5D'],
  ['{{', '}}'],
  ...['[]', '<>', '{}', '【】', '［］', '〔〕', '〖〗', '⟦⟧', '〈〉', '⟨⟩', '《》', '＜＞'].map(
    (pair) => [pair.charAt(0), pair.charAt(1)] as const,
  ),
] as const;
const MOST_SPACES = 2;

/** A token does not begin inside a word. An escape such as `\n` is no word. */
const START = String.raw`(?:(?<![a-z\d]_?)|(?<=\\[nrt]|\\u[\da-f]{4}|%[\da-f]{2}))`;
const END = String.raw`(?![a-z\d]|_[a-z\d]|\.\d)`;
const SEPARATOR = String.raw`(?:\\{0,2}_|[-:.#\uff3f ]| #)?`;
const NUMBER = String.raw`[1-9]\d{0,5}`;
const VARIANT = String.raw`(?:\.|\\{0,2}_)`;
/** After the text of a Markdown link comes a scheme, a host, a path or another token. */
const LINK_TARGET = /^\((?:[a-z]{1,30}[:._]|[/#.[<])/i;
/** "ID 1" and "SIM1" are ordinary text, so a short type needs brackets or its underscore. */
const SHORTEST_LOOSE_TYPE = 5;

/** How many characters before a token decide whether it begins there. */
export const LOOK_BACK = 8;
const LONGEST_UNFINISHED = 200;

/** A reader for the tokens of some types. A token in its exact form is found whatever its type. */
export class WrittenTokens {
  readonly #types: ReadonlyMap<string, string>;
  readonly #pattern: RegExp;
  #unfinished: RegExp | undefined;

  constructor(types: Iterable<string>) {
    this.#types = new Map([...types].map((type) => [type.replaceAll('_', ''), type]));
    const names = [...this.#types.values()].map((type) => type.replaceAll('_', SEPARATOR)).join('|');
    this.#pattern = new RegExp(
      String.raw`${START}(TEAM${SEPARATOR})?(${names})(${SEPARATOR})(${NUMBER})(?:${VARIANT}(${NUMBER}))?${END}` +
        String.raw`|(?<=\[)\w{1,110}_${NUMBER}(?:\.${NUMBER})?(?=\])`,
      'gi',
    );
  }

  /** The tokens that begin at `from` or later. The brackets of a link's text are not part of the token. */
  find(text: string, from = 0): WrittenToken[] {
    if (!/\d/.test(text)) return [];
    this.#pattern.lastIndex = from;
    return [...text.matchAll(this.#pattern)].flatMap((match): WrittenToken[] => {
      const { 0: written, 1: team, 2: name, 3: separator = '', 4: number, 5: variant = 0, index } = match;
      const inner = { start: index, end: index + written.length };
      const outer = withBrackets(text, inner, from);
      const type = this.#types.get(name?.toUpperCase().replace(/[^A-Z]/g, '') ?? '');
      const [parsed] = type
        ? [{ type, number: Number(number), variant: Number(variant), ...(team && { team: true as const }) }]
        : numberedTokensIn(`[${written}]`);
      if (!parsed) return [];

      const isLoose = parsed.type.length >= SHORTEST_LOOSE_TYPE && written === written.toUpperCase();
      if (!outer && !separator.endsWith('_') && !isLoose) return [];
      const token = formatToken(parsed);
      const form = !outer ? 'bare' : text.slice(outer.start, outer.end) === token ? 'exact' : 'bracketed';
      const isLinkText =
        outer && text[outer.start] === '[' && LINK_TARGET.test(text.slice(outer.end, outer.end + 40));
      return [
        { ...(outer && !isLinkText ? outer : inner), token, spelling: written.replaceAll('\\', ''), form },
      ];
    });
  }

  /** Where the end of a text may be a token that the next characters complete or change. The text's length if nowhere. */
  unfinishedFrom(text: string, from: number): number {
    this.#unfinished ??= unfinishedPattern([...this.#types.values()]);
    this.#unfinished.lastIndex = Math.max(from, text.length - LONGEST_UNFINISHED);
    return this.#unfinished.exec(text)?.index ?? text.length;
  }
}

function withBrackets(text: string, inner: Range, from: number): Range | undefined {
  let { start, end } = inner;
  while (text[start - 1] === ' ' && inner.start - start < MOST_SPACES) start--;
  while (text[end] === ' ' && end - inner.end < MOST_SPACES) end++;
  const pair = BRACKETS.find(
    ([open, close]) =>
      start - open.length >= from && text.endsWith(open, start) && text.startsWith(close, end),
  );
  return pair && { start: start - pair[0].length, end: end + pair[1].length };
}

/** The pattern of a token with its brackets and a link's opening, in which the text may end at any point. */
function unfinishedPattern(types: readonly string[]): RegExp {
  const orEnd = (pattern: string): string => `(?:${pattern}|$)`;
  const cutShort = (word: string): string =>
    Array.from(word, (character) => orEnd(character.replace(/[\\[\]{}]/, '\\$&'))).join('');
  const anyOf = (patterns: readonly string[]): string => `(?:${patterns.join('|')})`;
  const separator = String.raw`(?:\\{1,2}$|${SEPARATOR})`;
  const spaces = ` {0,${MOST_SPACES}}`;

  const type = anyOf(types.map((name) => name.split('_').map(cutShort).join(separator)));
  const number = String.raw`${orEnd(NUMBER)}(?:(?:\\{1,2}$|${VARIANT})${orEnd(NUMBER)})?[._]?`;
  const lenient = `${START}(?:${cutShort('TEAM')}${separator})?${type}${separator}${number}`;
  const exact = String.raw`(?<=\[)[a-z]\w{0,110}(?:\.\d{0,6})?`;
  const open = anyOf(BRACKETS.map(([bracket]) => cutShort(bracket)));
  const close = anyOf(BRACKETS.map(([, bracket]) => cutShort(bracket)));
  return new RegExp(
    String.raw`(?:${open}${spaces})?(?:(?:${lenient}|${exact})${spaces}${close}(?:\([a-z]{0,30})?)?$`,
    'gi',
  );
}

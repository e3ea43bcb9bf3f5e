import { formatToken, numberedTokensIn, TOKEN_PATTERN } from '../../domain/tokens.js';

/** In JSON, a value goes inside a string, and is escaped for it. */
export type Encoding = 'text' | 'json';

/** The end of a text that more text could make a token of. */
const UNFINISHED_TOKEN = /\[(?:[A-Z][A-Z_]{0,110}[\d.]{0,13})?$/;

/** Puts values back in place of tokens. Those of the prompt it knows, and for those of the recalled context it asks. */
export class Restorer {
  /** Null for a token that stays as it is. */
  readonly #values = new Map<string, string | null>();

  constructor(private readonly unmask: (text: string) => Promise<string>) {}

  /** Secrets are numbered within one request, so in a prompt that takes several a token may stand for two. It then stands for neither. */
  learn(token: string, value: string): void {
    if (numberedTokensIn(token).length === 0) return;
    this.#values.set(token, this.#values.has(token) && this.#values.get(token) !== value ? null : value);
  }

  async restore(text: string, encoding: Encoding = 'text'): Promise<string> {
    const tokens = new Set(numberedTokensIn(text).map(formatToken));
    const unknown = [...tokens].filter((token) => !this.#values.has(token) && !token.startsWith('[SECRET'));
    if (unknown.length > 0) {
      const between = ` ${crypto.getRandomValues(new Uint32Array(2)).join('')} `;
      const values = (await this.unmask(unknown.join(between))).split(between);
      unknown.forEach((token, i) => this.#values.set(token, values[i] ?? null));
    }
    return text.replace(TOKEN_PATTERN, (token) => {
      const value = this.#values.get(token) ?? token;
      return encoding === 'json' ? JSON.stringify(value).slice(1, -1) : value;
    });
  }
}

/** One text that arrives in chunks. It holds back only what may be the start of a token. */
export class ChunkedText {
  /** All that has arrived, as it came. */
  masked = '';
  #held = '';

  constructor(
    private readonly restorer: Restorer,
    private readonly encoding: Encoding,
  ) {}

  /** What can be passed on now. With `isLast`, all that is left. */
  push(chunk: string, isLast = false): Promise<string> {
    this.masked += chunk;
    const text = this.#held + chunk;
    this.#held = isLast ? '' : (UNFINISHED_TOKEN.exec(text)?.[0] ?? '');
    return this.restorer.restore(text.slice(0, text.length - this.#held.length), this.encoding);
  }
}

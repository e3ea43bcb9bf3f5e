import { formatToken, numberedTokensIn, TOKEN_PATTERN } from '../../domain/tokens.js';

/** In JSON, a value goes inside a string, and is escaped for it. */
export type Encoding = 'text' | 'json';

/** Matches the end of a text when that end could be the start of a token. */
const UNFINISHED_TOKEN = /\[(?:[A-Z][A-Z_]{0,110}[\d.]{0,13})?$/;

/** Replaces tokens with their values. The prompt's tokens are known locally; for any other, it calls `unmask`. */
export class Restorer {
  /** Null for a token that stays as it is. */
  readonly #values = new Map<string, string | null>();

  constructor(private readonly unmask: (text: string) => Promise<string>) {}

  /**
   * Secrets are numbered per request. If a prompt takes several requests, one token may stand for two secrets, and
   * is then left unrestored.
   */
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

/** One text that arrives in chunks. It buffers only what may be the start of a token. */
export class ChunkedText {
  /** All the chunks so far, still masked. */
  masked = '';
  #buffered = '';

  constructor(
    private readonly restorer: Restorer,
    private readonly encoding: Encoding,
  ) {}

  /** Returns the restored text that is safe to pass on. With `isLast`, also flushes the buffer. */
  push(chunk: string, isLast = false): Promise<string> {
    this.masked += chunk;
    const text = this.#buffered + chunk;
    this.#buffered = isLast ? '' : (UNFINISHED_TOKEN.exec(text)?.[0] ?? '');
    return this.restorer.restore(text.slice(0, text.length - this.#buffered.length), this.encoding);
  }
}

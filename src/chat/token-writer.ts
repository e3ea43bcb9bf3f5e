import type { WrittenToken } from './written-tokens.js';

/** In `json`, a value is escaped for the string that it stands in. */
export type TextFormat = 'text' | 'json';

/** Writes values in place of tokens. One writer serves one text, which it may be given in pieces. */
export class TokenWriter {
  #inString = false;
  #isEscaped = false;
  #depth = 0;

  /** A token with no value stays as it was written. A value is never itself read as a token. */
  write(
    text: string,
    tokens: readonly WrittenToken[],
    valueOf: (token: WrittenToken) => string | undefined,
    format: TextFormat,
  ): string {
    let [result, position] = ['', 0];
    for (const token of tokens) {
      const value = valueOf(token);
      if (value === undefined) continue;
      result += this.#pass(text.slice(position, token.start));
      position = token.start;
      if (format === 'json' && this.#isEscaped) continue;
      result += format === 'json' ? this.#asJson(value) : value;
      position = token.end;
    }
    return result + this.#pass(text.slice(position));
  }

  /** A token in the place of a number, as in `{"phone":[PHONE_1]}`, becomes a string. */
  #asJson(value: string): string {
    const quoted = JSON.stringify(value);
    return this.#inString || this.#depth === 0 ? quoted.slice(1, -1) : quoted;
  }

  /** Follows the text as JSON, to know whether the next token stands in a string. */
  #pass(text: string): string {
    for (const character of text) {
      if (this.#isEscaped) this.#isEscaped = false;
      else if (character === '"') this.#inString = !this.#inString;
      else if (this.#inString) this.#isEscaped = character === '\\';
      else if (character === '{' || character === '[') this.#depth++;
      else if (character === '}' || character === ']') this.#depth--;
    }
    return text;
  }
}

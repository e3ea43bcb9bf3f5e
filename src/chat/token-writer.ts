import type { WrittenToken } from './written-tokens.js';

/**
 * In `json`, a value is escaped for the string that it stands in. `auto` does that within whatever begins like a JSON
 * object or a list of strings, as when a prompt asks for JSON only in words.
 */
export type ReplyFormat = 'text' | 'json' | 'auto';

/** Writes values in place of tokens. One writer serves one text, which it may be given in pieces. */
export class TokenWriter {
  #inString = false;
  #isEscaped = false;
  #depth = 0;
  /** In `auto`, the brackets that have been opened just before, outside any JSON. */
  #opened = 0;

  constructor(private readonly format: ReplyFormat) {}

  /** A token with no value stays as it was written. A value is never itself read as a token. */
  write(
    text: string,
    tokens: readonly WrittenToken[],
    valueOf: (token: WrittenToken) => string | undefined,
  ): string {
    let [result, position] = ['', 0];
    for (const token of tokens) {
      const value = valueOf(token);
      if (value === undefined) continue;
      result += this.#pass(text.slice(position, token.start));
      position = token.start;
      if (this.#isEscaped) continue;
      // Brackets that are percent-encoded stand in a URL.
      result += this.#written(text[position] === '%' ? encodeURIComponent(value) : value);
      position = token.end;
      this.#opened = 0;
    }
    return result + this.#pass(text.slice(position));
  }

  /** A token in the place of a number, as in `{"phone":[PHONE_1]}`, becomes a string. */
  #written(value: string): string {
    if (this.format !== 'json' && this.#depth === 0) return value;
    const quoted = JSON.stringify(value);
    return this.#inString || this.#depth <= 0 ? quoted.slice(1, -1) : quoted;
  }

  /** Follows the text as JSON, to know whether the next token stands in a string. */
  #pass(text: string): string {
    for (const character of this.format === 'text' ? '' : text) {
      const opens = character === '{' || character === '[';
      if (this.format === 'auto' && this.#depth === 0) {
        if (character === '"' && this.#opened > 0) [this.#depth, this.#inString] = [this.#opened, true];
        if (character.trim() !== '') this.#opened = opens ? this.#opened + 1 : 0;
      } else if (this.#isEscaped) this.#isEscaped = false;
      else if (character === '"') this.#inString = !this.#inString;
      else if (this.#inString) this.#isEscaped = character === '\\';
      else if (opens) this.#depth++;
      else if (character === '}' || character === ']') this.#depth--;
    }
    return text;
  }
}

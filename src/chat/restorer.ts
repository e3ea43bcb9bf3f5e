import { LIMITS } from '../domain/limits.js';
import { PII_TYPES } from '../domain/pii.js';
import { numberedTokensIn } from '../domain/tokens.js';
import { distinct } from '../platform/lists.js';
import { TokenWriter, type ReplyFormat } from './token-writer.js';
import { LOOK_BACK, WrittenTokens, type WrittenToken } from './written-tokens.js';

/** Replaces the tokens in a model's reply with their values. It knows the prompt's own, and asks `unmask` for any other. */
export class Restorer {
  /** The prompt's values. Null for a token that stays as it is. */
  readonly #values = new Map<string, string | null>();
  /** What `unmask` answered, by what it was asked. */
  readonly #answers = new Map<string, string | undefined>();
  readonly #lookalikes = new Set<string>();
  readonly #types: Set<string>;
  #tokens: WrittenTokens | undefined;

  /** `unmask` restores a JSON text. */
  constructor(
    private readonly unmask: (json: string) => Promise<string>,
    types: Iterable<string> = PII_TYPES,
  ) {
    this.#types = new Set(types);
  }

  get tokens(): WrittenTokens {
    return (this.#tokens ??= new WrittenTokens(this.#types));
  }

  /**
   * Secrets are numbered per request. If a prompt takes several requests, one token may stand for two secrets, and
   * is then left unrestored.
   */
  learn(token: string, value: string): void {
    const [parsed] = numberedTokensIn(token);
    if (!parsed) return;
    this.#addType(parsed.type);
    this.#values.set(token, this.#values.has(token) && this.#values.get(token) !== value ? null : value);
  }

  /** Takes note of a masked text that the model is given. What only looks like a token there is never restored. */
  noteInput(masked: string): void {
    for (const { type } of numberedTokensIn(masked)) this.#addType(type);
    for (const { form, spelling } of this.tokens.find(masked))
      if (form !== 'exact') this.#lookalikes.add(spelling);
  }

  restore(text: string, format: ReplyFormat = 'text'): Promise<string> {
    return new ChunkedText(this, format).push(text, true);
  }

  /** A restored text's masked form, with each restored token in its exact form. */
  withExactTokens(masked: string): string {
    const exactOf = (written: WrittenToken): string | undefined =>
      written.form === 'exact' || this.valueOf(written) === undefined ? undefined : written.token;
    return new TokenWriter('text').write(masked, this.tokens.find(masked), exactOf);
  }

  /** Asks for the values that the prompt did not hold, so that `valueOf` knows them. */
  async lookUp(tokens: readonly WrittenToken[]): Promise<void> {
    const unknown = tokens.filter(({ token }) => !this.#values.has(token) && !token.startsWith('[SECRET'));
    const questions = distinct(unknown.map(questionFor)).filter((question) => !this.#answers.has(question));
    if (questions.length === 0) return;
    const answers = JSON.parse(await this.unmask(JSON.stringify(questions))) as string[];
    questions.forEach((question, i) =>
      this.#answers.set(question, answers[i] === question ? undefined : answers[i]),
    );
  }

  valueOf(written: WrittenToken): string | undefined {
    if (written.form !== 'exact' && this.#lookalikes.has(written.spelling)) return undefined;
    return this.#values.get(written.token) ?? this.#answers.get(questionFor(written));
  }

  #addType(type: string): void {
    if (!this.#types.has(type)) this.#tokens = undefined;
    this.#types.add(type);
  }
}

/** Keeps the spelling, since the server knows what looked like a token in earlier prompts. */
function questionFor({ form, token, spelling }: WrittenToken): string {
  return form === 'exact' ? token : `<${spelling}>`;
}

/** One text that arrives in chunks. It holds back only what may be part of a token. */
export class ChunkedText {
  /** The chunks so far, still masked, up to the length that can be stored. */
  masked = '';
  readonly #writer: TokenWriter;
  #passed = '';
  #buffered = '';

  constructor(
    private readonly restorer: Restorer,
    format: ReplyFormat,
  ) {
    this.#writer = new TokenWriter(format);
  }

  /** Returns the restored text that is safe to pass on. With `isLast`, that includes all that was held back. */
  async push(chunk: string, isLast = false): Promise<string> {
    if (this.masked.length < LIMITS.textLength) this.masked += chunk;
    const from = this.#passed.length;
    const text = this.#passed + this.#buffered + chunk;
    const unfinished = isLast ? text.length : this.restorer.tokens.unfinishedFrom(text, from);
    const tokens = this.restorer.tokens.find(text, from).filter(({ start }) => start < unfinished);
    const end = Math.max(unfinished, tokens.at(-1)?.end ?? 0);
    this.#passed = text.slice(Math.max(0, end - LOOK_BACK), end);
    this.#buffered = text.slice(end);

    if (tokens.length > 0) await this.restorer.lookUp(tokens);
    return this.#writer.write(
      text.slice(from, end),
      tokens.map((token) => ({ ...token, start: token.start - from, end: token.end - from })),
      (token) => this.restorer.valueOf(token),
    );
  }
}

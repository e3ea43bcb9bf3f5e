import type { MaskReply } from '../../contract/masking.js';
import type { Message } from '../../contract/messages.js';
import { LIMITS } from '../../domain/limits.js';
import { isObject } from '../../platform/json.js';
import { chunks, itemAt } from '../../platform/lists.js';

type Span = MaskReply['spans'][number];

/**
 * One string of a prompt. Detection reads all of `text`. The result starts at `from`, which skips a leading JSON
 * key.
 */
interface Piece {
  role: 'user' | 'assistant' | 'system' | 'tool';
  text: string;
  from?: number;
  isName?: boolean;
}

/** In valid JSON: a bracket, a number, or a string with the colon that makes it a key. */
const JSON_TOKEN = /[{}]|-?\d[\d.eE+-]*|("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

/** Masks the strings of a prompt, whatever its shape. */
export class PromptMasker {
  readonly #keys = new Map<string, string>();
  constructor(private readonly maskPiece: (piece: Piece) => string) {}

  text(role: Piece['role'], text: string): string {
    return text === '' ? text : this.maskPiece({ role, text });
  }

  name(role: Piece['role'], text: string): string {
    return text.trim() === '' ? text : this.maskPiece({ role, text, isName: true });
  }

  /**
   * Masks each string and number separately, so that the shape is kept and no value contains escapes. Detection
   * also sees the value's key, as a hint.
   */
  json(value: unknown, key = ''): unknown {
    if (Array.isArray(value)) return value.map((item) => this.json(item, key));
    if (isObject(value)) {
      // An object such as a Date is sent as its `toJSON()`, so that is what gets masked.
      if (typeof value['toJSON'] === 'function') return this.json(JSON.parse(JSON.stringify(value)), key);
      return Object.fromEntries(
        Object.entries(value).map(([name, inner]) => [this.#key(name), this.json(inner, name)]),
      );
    }
    if ((typeof value !== 'string' && typeof value !== 'number') || value === '') return value;
    const lead = key === '' ? '' : `${key}: `;
    const shown = this.maskPiece({ role: 'tool', text: lead + String(value), from: lead.length });
    return shown === String(value) ? value : shown;
  }

  /** Like `json`, for valid JSON text. Unmasked parts are copied as written, which keeps large numbers exact. */
  jsonText(text: string): string {
    const keys = [''];
    return text.replace(JSON_TOKEN, (token, quoted?: string, colon?: string) => {
      if (token === '{') keys.push('');
      else if (token === '}') keys.pop();
      else {
        const value = quoted === undefined ? token : String(JSON.parse(quoted));
        if (colon) keys[keys.length - 1] = value;
        const shown = colon ? this.#key(value) : this.json(value, keys.at(-1));
        if (shown !== value) return JSON.stringify(shown) + (colon ?? '');
      }
      return token;
    });
  }

  /** A key can be personal too, as in a map by user name. Most keys recur, so each is masked only once. */
  #key(name: string): string {
    const shown = this.#keys.get(name) ?? this.text('tool', name);
    this.#keys.set(name, shown);
    return shown;
  }
}

/** Makes a masked copy by running `copy` twice: once to gather its strings, and once to put the masked ones in. */
export async function masked<Prompt>(
  copy: (masker: PromptMasker) => Prompt,
  mask: (messages: Message[]) => Promise<MaskReply>,
  learn: (token: string, value: string) => void,
): Promise<Prompt> {
  const pieces: Piece[] = [];
  copy(new PromptMasker((piece) => (pieces.push({ ...piece, text: piece.text.toWellFormed() }), piece.text)));

  const long = pieces.find(({ text }) => text.length > LIMITS.textLength);
  if (long)
    throw new RangeError(
      `A ${long.role} text in the prompt has ${long.text.length} characters, and at most ${LIMITS.textLength} can be masked. Shorten or split it.`,
    );

  const texts: string[] = [];
  for (const batch of chunks(pieces, LIMITS.messages)) {
    const { spans } = await mask(
      batch.map(({ role, text, isName }) =>
        isName ? { role, name: text, content: null } : { role, content: text },
      ),
    );
    batch.forEach(({ text, from = 0 }, index) => {
      const own = spans.filter(({ message, end }) => message === index && end > from);
      for (const { token, start, end } of own) learn(token, text.slice(Math.max(from, start), end));
      texts.push(withTokens(text, own, from));
    });
  }
  let next = 0;
  return copy(new PromptMasker(() => itemAt(texts, next++)));
}

function withTokens(text: string, spans: readonly Span[], from: number): string {
  let [result, position] = ['', from];
  for (const { start, end, token } of spans) {
    result += text.slice(position, Math.max(position, start)) + token;
    position = end;
  }
  return result + text.slice(position);
}

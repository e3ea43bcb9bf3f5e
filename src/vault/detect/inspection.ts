import { PII_TYPES, type Range, type Span } from '../../domain/pii.js';
import { TOKEN_PATTERN } from '../../domain/tokens.js';
import { plainView, type PlainView } from './plain-view.js';
import { Scan } from './scan.js';

/** One piece of text to mask. */
export interface Field {
  text: string;
  /** What came just before it, such as the key of a value. It is read for cues, and never masked. */
  lead?: string | undefined;
  /** Set when the whole text is known to be one value of this type. */
  type?: string | undefined;
}

/** Stands in for each character of a token, so that no recognizer reads the words in it. */
const TOKEN_FILLER = '\ufffc';

const TYPES: ReadonlySet<string> = new Set(PII_TYPES);

/** One field under examination: collects what is found in its plain view, and settles it into exact spans. */
export class Inspection {
  readonly scan: Scan;
  readonly #view: PlainView;
  readonly #hidden: string;
  /** Where the field begins in the scan, after its lead. */
  readonly #offset: number;
  readonly #found: Span[] = [];

  constructor(readonly field: Field) {
    this.#hidden = hideTokens(field.text);
    this.#view = plainView(this.#hidden);
    const lead = field.lead === undefined ? '' : plainView(hideTokens(field.lead)).text;
    this.#offset = lead.length;
    this.scan = new Scan(lead + this.#view.text);
    if (field.type !== undefined)
      this.add([{ start: this.#offset, end: this.scan.text.length, type: field.type }]);
  }

  /** Takes spans of the scan. Of two that are equally long, the one added first gives the type. */
  add(spans: Iterable<Span>): void {
    for (const span of spans) if (span.end > this.#offset) this.#found.push(span);
  }

  /** Spans of the field's own text: in order, apart, and clear of the tokens that it already holds. */
  spans(): Span[] {
    const original = this.#found.map(({ start, end, type }) => ({
      ...this.#view.toOriginal({ start: Math.max(0, start - this.#offset), end: end - this.#offset }),
      type,
    }));
    return merge(original).flatMap((span) =>
      this.#outsideTokens(span).map((range) => ({ ...range, type: span.type })),
    );
  }

  #outsideTokens({ start, end }: Range): Range[] {
    const pieces = this.#hidden.slice(start, end).matchAll(/[^\s\ufffc](?:[^\ufffc]*[^\s\ufffc])?/g);
    return [...pieces]
      .filter(([piece]) => piece.length === end - start || /[\p{L}\p{N}]/u.test(piece))
      .map(({ 0: piece, index }) => ({ start: start + index, end: start + index + piece.length }));
  }
}

function hideTokens(text: string): string {
  return text.replace(TOKEN_PATTERN, (token, type: string) =>
    TYPES.has(type) ? TOKEN_FILLER.repeat(token.length) : token,
  );
}

/** Overlapping spans become one, so that no part of either shows. The longest gives the type, unless one is a secret. */
function merge(spans: readonly Span[]): Span[] {
  const merged: (Span & { weight: number })[] = [];
  const weighted = spans.map((span, order) => ({
    ...span,
    weight: span.type === 'SECRET' ? Infinity : span.end - span.start - order / spans.length,
  }));
  for (const span of weighted.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) {
      merged.push(span);
      continue;
    }
    last.end = Math.max(last.end, span.end);
    if (span.weight > last.weight) Object.assign(last, { type: span.type, weight: span.weight });
  }
  return merged;
}

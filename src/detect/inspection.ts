import { cellsOf, withinCells, type Cell } from '../chat/json-cells.js';
import { replaceSpans, type Range, type Span } from '../domain/pii.js';
import { TOKEN_PATTERN } from '../domain/tokens.js';
import { countWhile } from '../platform/lists.js';
import type { DetectionPolicy } from './detection-policy.js';
import type { KnownValues } from './known-values/known-values.js';
import { FILLER, plainView, type PlainView } from './plain-view.js';
import type { Finding } from './recognizer.js';
import { Scan, type Lead } from './scan.js';

/** One piece of text to mask. */
export interface Field extends Lead {
  text: string;
  /** Set when the whole text is known to be one value of this type. */
  type?: string | undefined;
  /** For labels and identifiers, where guessing at names would do more harm than good. */
  patternsOnly?: boolean;
  /** The text is valid JSON, and must stay so. */
  isJson?: boolean;
  /** A model wrote the text, so what looks like a token in it is meant as one. */
  fromModel?: boolean;
  /** The text may hold restored values. Each is masked again, even if it was never surely detected. */
  mayBeRestored?: boolean;
}

export type Found = Span & Pick<Finding, 'unsure'>;

/** UUIDs, hashes and timestamps are full of digits that are nobody's number. */
const MACHINE_MADE =
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?/gi;

const CAPITALISED_WORDS = /^(?:\p{Lu}[\p{L}'’-]* )+$/u;

/**
 * One field under examination. Each round shows the recognizers the text as it would read if it were masked
 * with what is settled so far, and collects what they find in it.
 */
export class Inspection {
  /** Spans of the field's own text: in order, apart, and clear of the tokens that it already held. */
  spans: Found[];
  scan!: Scan;
  #view!: PlainView;
  /** The field's text with tokens and settled spans filled over. */
  #hidden: string;
  #found: Finding[] = [];
  #cells: Cell[] | undefined;

  constructor(
    readonly field: Field,
    private readonly rules: { policy: DetectionPolicy; values: KnownValues },
    settled: readonly Found[] = [],
  ) {
    const { policy } = rules;
    this.spans = [...settled];
    this.#hidden = field.text.replace(TOKEN_PATTERN, (token, type: string) =>
      policy.actions.has(type) ? FILLER.repeat(token.length) : token,
    );
    this.#hideSpans();
    this.#look();
    if (field.type !== undefined && this.scan.text !== '')
      this.add([{ start: 0, end: this.scan.text.length, type: field.type, announced: true }]);
  }

  /** Adds findings to this round. Their offsets are the scan's. */
  add(findings: Iterable<Finding>): void {
    for (const finding of findings) if (finding.end > finding.start) this.#found.push(finding);
  }

  /** The given spans that neither this round's findings nor `also` cover. */
  unexplained<T extends Range>(spans: readonly T[], also: readonly Finding[] = []): T[] {
    return outside(spans, merge([...this.#found, ...also]));
  }

  /** Ends a round. Says whether it found anything. */
  settle(): boolean {
    const wanted = this.#wanted();
    this.#found = [];
    const fresh = wanted.flatMap((span) => this.#outsideTokens(span).map((piece) => ({ ...span, ...piece })));
    if (fresh.length === 0) return false;

    this.spans = joinNames(
      this.field.text,
      [...this.spans, ...fresh].toSorted((a, b) => a.start - b.start),
    );
    this.#hideSpans();
    this.#look();
    return true;
  }

  #hideSpans(): void {
    this.#hidden = replaceSpans(this.#hidden, this.spans, ({ start, end }) => FILLER.repeat(end - start));
  }

  #look(): void {
    this.#view = plainView(this.#hidden);
    this.scan = new Scan(this.#view.text, this.field);
  }

  /** The round's findings, merged, less those that the policy keeps or allows, and those that have been unlearnt. */
  #wanted(): Found[] {
    if (this.#found.length === 0) return [];
    const { scan } = this;
    const { policy, values } = this.rules;
    const machineMade = [...scan.text.matchAll(MACHINE_MADE)].map(({ 0: match, index }) => ({
      start: index,
      end: index + match.length,
    }));
    const numbers = new Set(outside(this.#found, machineMade));
    const found = apartFromEmails(
      scan.text,
      this.#found.filter((finding) => finding.announced || finding.type === 'SECRET' || numbers.has(finding)),
    ).flatMap((finding) => this.#inField(finding));
    // Merged first: what lies inside a kept or allowed value, such as the name in an address, stays with it.
    const kept = (type: string): boolean => policy.actions.get(type) === 'keep';
    const allowed = [...policy.allowed.find(scan), ...values.findUnlearnt(scan)].map((span) => ({
      ...span,
      ...this.#view.toOriginal({ start: span.start - 1, end: span.end + 1 }),
    }));
    const exempt = merge([...found.filter(({ type }) => kept(type)), ...allowed]);
    const secrets = found.filter(({ type }) => type === 'SECRET');
    return merge([
      ...secrets,
      ...outside(
        found.filter(({ type }) => !kept(type)),
        exempt,
      ),
    ]);
  }

  /** A finding of the scan, as spans of the field's own text. */
  #inField(finding: Finding): Finding[] {
    const { text, isJson } = this.field;
    const span = { ...finding, ...this.#view.toOriginal(finding) };
    return isJson ? withinCells(text, (this.#cells ??= cellsOf(text)), span) : [span];
  }

  #outsideTokens({ start, end }: Range): Range[] {
    const pieces = this.#hidden.slice(start, end).matchAll(/[^\s\ufffc](?:[^\ufffc]*[^\s\ufffc])?/g);
    return [...pieces]
      .filter(([piece]) => piece.length === end - start || /[\p{L}\p{N}]/u.test(piece))
      .map(({ 0: piece, index }) => ({ start: start + index, end: start + index + piece.length }));
  }
}

/** The head may read "Bob Stone bob@example.org" as one name or as one address. It is cut in two, since it is two values. */
function apartFromEmails(text: string, findings: readonly Finding[]): Finding[] {
  const emails = merge(findings.filter(({ type, announced }) => type === 'EMAIL' && announced));
  return findings.map((finding) => {
    const email = emails[countWhile(emails, ({ start }) => start <= finding.start)];
    if (!email || email.start >= finding.end || finding.end > email.end) return finding;
    const before = text.slice(finding.start, email.start);
    const isName = finding.type === 'PERSON' || (finding.type === 'EMAIL' && CAPITALISED_WORDS.test(before));
    return isName ? { ...finding, type: 'PERSON', end: email.start } : finding;
  });
}

/** The spans that do not lie wholly within one of `covers`, which are in order and apart. */
function outside<T extends Range>(spans: readonly T[], covers: readonly Range[]): T[] {
  return spans.filter(
    ({ start, end }) => (covers[countWhile(covers, (cover) => cover.start <= start) - 1]?.end ?? -1) < end,
  );
}

/**
 * Overlapping findings become one span, so that no part of either shows. A secret gives the type; else the longest
 * finding; of equals one that was announced, and then the one that was added first. The span is sure if any of them is.
 */
function merge(findings: readonly Finding[]): Found[] {
  const weighted = findings.map(({ start, end, type, announced, unsure = false }, order) => ({
    start,
    end,
    type,
    unsure,
    weight:
      type === 'SECRET' ? Infinity : end - start + (announced ? 0.5 : 0) - order / (2 * findings.length),
  }));
  const merged: typeof weighted = [];
  for (const span of weighted.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) {
      merged.push(span);
      continue;
    }
    last.end = Math.max(last.end, span.end);
    last.unsure &&= span.unsure;
    if (span.weight > last.weight) Object.assign(last, { type: span.type, weight: span.weight });
  }
  return merged.map(({ weight: _weight, ...span }) => span);
}

const LONGEST_NAME = 60;

/** The words of a name may be found one by one. Side by side they are one value. */
function joinNames(text: string, spans: readonly Found[]): Found[] {
  const joined: Found[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const adjacent =
      last?.type === 'PERSON' &&
      span.type === 'PERSON' &&
      /^[ \u00a0'’-]?$/.test(text.slice(last.end, span.start));
    if (last && adjacent && span.end - last.start <= LONGEST_NAME)
      Object.assign(last, { end: span.end, unsure: last.unsure && span.unsure });
    else joined.push({ ...span });
  }
  return joined;
}

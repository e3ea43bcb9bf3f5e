import type { Blind, SpaceId } from '../../domain/brands.js';
import type { HeadScores } from '../../domain/records.js';
import { Interned } from '../../platform/interned.js';
import type { Instant } from '../../platform/time.js';
import { Postings } from './postings.js';
import { SimilarTerms } from './similar-terms.js';

/** What ranking needs to know about a memory. It does not include the text. */
export interface IndexEntry {
  id: string;
  at: Instant;
  expiresAt: Instant | null;
  mergedInto: string | null;
  labels: readonly Blind[];
  /** The only agent that may read the memory, or null if all may. */
  privateTo: Blind | null;
  owner: SpaceId;
  session: Blind | null;
  /** The terms of the speaker's name. */
  speaker: readonly string[];
  byAssistant: boolean;
  characters: number;
  hasNumber: boolean;
  hasName: boolean;
  /** The memory asks a question, so the next turn is the answer. */
  asks: boolean;
  /** The memory mentions a date or a time. */
  dated: boolean;
  /** The heads' scores, if an encoder ran on the memory. */
  reading: HeadScores | undefined;
  corrections: number;
}

export interface Document extends Omit<IndexEntry, 'reading'> {
  lasting: number;
  change: number;
  salience: number;
  /** The periods that the text mentions. Undefined until a query names a period. */
  told: readonly { from: Instant; until: Instant }[] | undefined;
  /** The position of the document's first term in the postings. */
  firstPosting: number;
  /** Array indexes for the scores of the document and of its session. */
  slot: number;
  sessionSlot: number | null;
  length: number;
  /** The turns before and after it in its session. */
  previous: Document | undefined;
  next: Document | undefined;
  removed: boolean;
}

/** The default for a memory that has no head scores. */
const DEFAULT_SALIENCE = 0.25;

/** The inverted index of one space's memories. It is never written to disk, where its terms would reveal the text. */
export class KeywordIndex {
  readonly #byId = new Map<string, Document>();
  readonly #bySlot: Document[] = [];
  readonly #similar = new SimilarTerms();
  readonly #postings = new Postings((term) => this.#similar.add(term));
  readonly #shared = new Interned();
  readonly #lastInSession = new Map<Blind, Document>();
  readonly #speakers = new Set<string>();
  #totalLength = 0;

  get size(): number {
    return this.#byId.size;
  }

  get slots(): number {
    return this.#bySlot.length;
  }

  get sessions(): number {
    return this.#lastInSession.size;
  }

  get meanLength(): number {
    return this.#totalLength / this.size || 1;
  }

  /** Removed documents stay in the postings until a rebuild, which pays off once there are many. */
  get needsRebuild(): boolean {
    return this.slots - this.size > Math.max(100, this.size);
  }

  get(id: string): Document | undefined {
    return this.#byId.get(id);
  }

  /** In the order of writing. */
  all(): Iterable<Document> {
    return this.#byId.values();
  }

  writtenAfter({ slot }: Document): Document | undefined {
    return this.#bySlot[slot + 1];
  }

  /** The Jaccard similarity of two documents' terms. */
  likeness(a: Document, b: Document): number {
    if (Math.max(a.length, b.length) > 2 * Math.min(a.length, b.length)) return 0;
    const common = this.#postings.inCommon(a, b);
    return common / (a.length + b.length - common) || 0;
  }

  termsLike(term: string): string[] {
    return this.#similar.to(term, (part) => this.#postings.has(part));
  }

  has(term: string): boolean {
    return this.postings(term).some(({ document }) => !document.removed);
  }

  isSpeaker(term: string): boolean {
    return this.#speakers.has(term);
  }

  /** The documents that contain a term, including removed ones, each with the term's frequency. */
  postings(term: string): { document: Document; times: number }[] {
    return this.#postings
      .occurrencesOf(term)
      .map(({ slot, times }) => ({ document: this.#bySlot[slot]!, times }));
  }

  add(entry: IndexEntry, terms: readonly string[]): void {
    const known = this.#byId.get(entry.id);
    if (known?.corrections === entry.corrections) {
      known.expiresAt = entry.expiresAt;
      known.mergedInto = entry.mergedInto;
      return;
    }
    // A corrected memory takes the place of its old text among the turns of its session.
    this.remove(entry.id);
    const last = entry.session === null ? undefined : this.#lastInSession.get(entry.session);
    const previous = known ? known.previous : last;
    const { id, at, expiresAt, labels, privateTo, owner, session, speaker, reading } = entry;
    const sessionSlot = session === null ? null : (last?.sessionSlot ?? this.sessions);
    // The fields are listed one by one: V8 gives spread objects a slow layout, and ranking reads thousands.
    const document: Document = {
      id,
      at,
      expiresAt,
      mergedInto: entry.mergedInto,
      labels: this.#shared.of(labels),
      privateTo: this.#shared.of(privateTo),
      owner: this.#shared.of(owner),
      session: this.#shared.of(session),
      speaker: this.#shared.of(speaker),
      byAssistant: entry.byAssistant,
      characters: entry.characters,
      hasNumber: entry.hasNumber,
      hasName: entry.hasName,
      asks: entry.asks,
      dated: entry.dated,
      lasting: reading?.lasting ?? 0,
      change: reading?.change ?? 0,
      salience: reading?.salience ?? DEFAULT_SALIENCE,
      corrections: entry.corrections,
      told: undefined,
      firstPosting: this.#postings.size,
      slot: this.slots,
      sessionSlot,
      length: terms.length,
      previous,
      next: known?.next,
      removed: false,
    };
    if (previous) previous.next = document;
    if (document.next) document.next.previous = document;
    else if (entry.session !== null) this.#lastInSession.set(entry.session, document);
    this.#byId.set(entry.id, document);
    this.#bySlot.push(document);
    this.#totalLength += terms.length;
    for (const term of entry.speaker) this.#speakers.add(term);
    this.#postings.add(terms, document.slot);
  }

  remove(id: string): void {
    const document = this.#byId.get(id);
    if (!document) return;
    document.removed = true;
    this.#byId.delete(id);
    this.#totalLength -= document.length;
  }
}

/** A reply of up to this many characters may mean nothing without its question. */
const SHORT_ANSWER = 40;

/** The turn that a short answer depends on. */
export function questionBefore({ characters, previous }: Document): Document | undefined {
  return characters <= SHORT_ANSWER && previous?.asks && !previous.removed ? previous : undefined;
}

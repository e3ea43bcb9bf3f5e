import type { Blind } from '../../domain/brands.js';
import type { IndexedMemory, IndexEntry } from './entry.js';
import { Postings } from './postings.js';
import { SimilarTerms } from './similar-terms.js';

export interface Document extends IndexEntry {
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

/** The inverted index of one space's memories. Its terms reveal the text, so it is stored only as sealed segments. */
export class KeywordIndex {
  readonly #byId = new Map<string, Document>();
  readonly #bySlot: Document[] = [];
  readonly #similar = new SimilarTerms();
  readonly #postings = new Postings((term) => this.#similar.add(term));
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
    return this.documentsWith(term).some(({ removed }) => !removed);
  }

  isSpeaker(term: string): boolean {
    return this.#speakers.has(term);
  }

  /** The documents that contain a term, including removed ones. A document comes once for each occurrence. */
  documentsWith(term: string): Document[] {
    return this.#postings.slotsOf(term).map((slot) => this.#bySlot[slot]!);
  }

  /** The documents that have a label, newest first. */
  withLabel(label: Blind): Document[] {
    return this.#bySlot
      .filter(({ removed, labels }) => !removed && labels.includes(label))
      .toSorted((a, b) => b.at - a.at || b.slot - a.slot);
  }

  add({ entry, terms }: IndexedMemory): void {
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
    const { id, at, expiresAt, labels, privateTo, owner, session, speaker } = entry;
    const sessionSlot = session === null ? null : (last?.sessionSlot ?? this.sessions);
    // The fields are listed one by one: V8 gives spread objects a slow layout, and ranking reads thousands.
    const document: Document = {
      id,
      at,
      expiresAt,
      mergedInto: entry.mergedInto,
      labels,
      privateTo,
      owner,
      session,
      speaker,
      byAssistant: entry.byAssistant,
      characters: entry.characters,
      hasNumber: entry.hasNumber,
      hasName: entry.hasName,
      asks: entry.asks,
      dated: entry.dated,
      lasting: entry.lasting,
      change: entry.change,
      salience: entry.salience,
      corrections: entry.corrections,
      told: entry.told,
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

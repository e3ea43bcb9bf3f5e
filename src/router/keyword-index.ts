import type { Blind, SpaceId } from '../domain/brands.js';
import { Interned } from '../domain/interned.js';
import type { Instant } from '../domain/time.js';
import { Postings } from './postings.js';

/** What ranking needs to know of a memory. None of it is its text. */
export interface Entry {
  id: string;
  at: Instant;
  expiresAt: Instant | null;
  labels: readonly Blind[];
  /** The agent that alone may read it. */
  privateTo: Blind | null;
  owner: SpaceId;
  session: Blind | null;
  /** The terms of the speaker's name, and their role. */
  speaker: readonly string[];
  /** It asks something, so the next turn is its answer. */
  asks: boolean;
  /** It says when something happened. */
  dated: boolean;
}

export interface Document extends Entry {
  /** Its number, and its session's, for keeping scores in arrays. */
  slot: number;
  sessionSlot: number | null;
  length: number;
  /** The turns before and after it in its session. */
  previous: Document | undefined;
  next: Document | undefined;
  removed: boolean;
}

/** The terms of one space's memories. It lives in memory only: on a disk they would give the text away. */
export class KeywordIndex {
  readonly #byId = new Map<string, Document>();
  readonly #bySlot: Document[] = [];
  readonly #postings = new Postings();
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

  /** Removed documents stay in the lists until the index is built anew, which is worth it once they are many. */
  get isWorn(): boolean {
    return this.slots - this.size > Math.max(100, this.size);
  }

  get(id: string): Document | undefined {
    return this.#byId.get(id);
  }

  /** In the order of writing. */
  all(): Iterable<Document> {
    return this.#byId.values();
  }

  has(term: string): boolean {
    return this.postings(term).some(({ removed }) => !removed);
  }

  isSpeaker(term: string): boolean {
    return this.#speakers.has(term);
  }

  /** A document stands in the list once for each time that it has the term, also after it was removed. */
  postings(term: string): readonly Document[] {
    return this.#postings.slotsOf(term).map((slot) => this.#bySlot[slot]!);
  }

  add(entry: Entry, terms: readonly string[]): void {
    const known = this.#byId.get(entry.id);
    if (known) {
      known.expiresAt = entry.expiresAt;
      return;
    }
    const previous = entry.session === null ? undefined : this.#lastInSession.get(entry.session);
    const { id, at, expiresAt, labels, privateTo, owner, session, speaker, asks, dated } = entry;
    const sessionSlot = session === null ? null : (previous?.sessionSlot ?? this.sessions);
    // Field by field: documents made by spreading get a slow layout, and ranking reads thousands of them.
    const document: Document = {
      id,
      at,
      expiresAt,
      labels: this.#shared.of(labels),
      privateTo: this.#shared.of(privateTo),
      owner: this.#shared.of(owner),
      session: this.#shared.of(session),
      speaker: this.#shared.of(speaker),
      asks,
      dated,
      slot: this.slots,
      sessionSlot,
      length: terms.length,
      previous,
      next: undefined,
      removed: false,
    };
    if (previous) previous.next = document;
    if (entry.session !== null) this.#lastInSession.set(entry.session, document);
    this.#byId.set(entry.id, document);
    this.#bySlot.push(document);
    this.#totalLength += terms.length;
    for (const term of entry.speaker) this.#speakers.add(term);
    for (const term of terms) this.#postings.add(term, document.slot);
  }

  remove(id: string): void {
    const document = this.#byId.get(id);
    if (!document) return;
    document.removed = true;
    this.#byId.delete(id);
    this.#totalLength -= document.length;
  }
}

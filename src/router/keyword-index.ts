import type { Blind, SpaceId } from '../domain/brands.js';
import { addTo } from '../domain/lists.js';
import type { Instant } from '../domain/time.js';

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

  readonly #postings = new Map<string, Document[]>();
  readonly #lastInSession = new Map<Blind, Document>();
  readonly #speakers = new Set<string>();
  #totalLength = 0;
  #removed = 0;

  get size(): number {
    return this.#byId.size;
  }

  get slots(): number {
    return this.size + this.#removed;
  }

  get sessions(): number {
    return this.#lastInSession.size;
  }

  get meanLength(): number {
    return this.#totalLength / this.size || 1;
  }

  /** Removed documents stay in the lists until the index is built anew, which is worth it once they are many. */
  get isWorn(): boolean {
    return this.#removed > 100 && this.#removed > this.size;
  }

  get(id: string): Document | undefined {
    return this.#byId.get(id);
  }

  /** In the order of writing. */
  all(): Iterable<Document> {
    return this.#byId.values();
  }

  has(term: string): boolean {
    return this.#postings.get(term)?.some(({ removed }) => !removed) ?? false;
  }

  isSpeaker(term: string): boolean {
    return this.#speakers.has(term);
  }

  /** A document stands in the list once for each time that it has the term, also after it was removed. */
  postings(term: string): readonly Document[] {
    return this.#postings.get(term) ?? [];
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
      labels,
      privateTo,
      owner,
      session,
      speaker,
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
    this.#totalLength += terms.length;
    for (const term of entry.speaker) this.#speakers.add(term);
    for (const term of terms) addTo(this.#postings, term, document);
  }

  remove(id: string): void {
    const document = this.#byId.get(id);
    if (!document) return;
    document.removed = true;
    this.#byId.delete(id);
    this.#totalLength -= document.length;
    this.#removed++;
  }
}

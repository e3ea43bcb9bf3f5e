import { LRUCache } from 'lru-cache';
import type { SpaceId } from '../../domain/brands.js';
import { isMemory, soleReaderOf, type MemoryRecord } from '../../domain/records.js';
import { mentionsTime, periodsTold } from '../../language/time/period.js';
import { termsOf } from '../../language/terms.js';
import { KeyedLock } from '../../platform/keyed-lock.js';
import { chunks, idsOf } from '../../platform/lists.js';
import { mapWithPauses, pause } from '../../platform/pause.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { openMemory } from '../../vault/bodies.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import { IDLE_LIFETIME, type OpenSpace } from '../../vault/spaces.js';
import { KeywordIndex } from './keyword-index.js';

/** The cache's size, in documents. */
const CACHED_DOCUMENTS = 160_000;
/** The fixed cost of an index, in documents. In a small index nearly every term is new. */
const INDEX_COST = 100;
const PAGE = 50;
/** Only this many leading characters of a text are searched for periods. */
const PERIOD_SEARCH_LENGTH = 10_000;
/** Splits a long text into pieces, so that other work can run between them. */
const PIECE = /[^]{1,4000}\S{0,100}/g;

/**
 * An LRU cache of keyword indexes. Each index is brought up to its space's version with changes from the ledger.
 * An idle index is evicted long before the ledger drops the tombstones that the index has not seen.
 */
export class KeywordIndexes {
  readonly #lock = new KeyedLock();
  readonly #cached = new LRUCache<SpaceId, { index: KeywordIndex; version: number; unlearnt: string }>({
    maxSize: CACHED_DOCUMENTS,
    sizeCalculation: ({ index }) => Math.min(index.slots + INDEX_COST, CACHED_DOCUMENTS),
    ttl: IDLE_LIFETIME,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  /** Recently erased spaces. A recall that was in flight during the erasure must not cache their words. */
  readonly #forgotten = new LRUCache<SpaceId, true>({ max: 10_000, ttl: IDLE_LIFETIME });

  constructor(private readonly ledger: Ledger) {}

  /** `withPeriods` also parses the periods that the memories mention. That is slow, and few queries need it. */
  async of(space: OpenSpace, { withPeriods = false } = {}): Promise<KeywordIndex> {
    const cached = this.#cached.get(space.id);
    const index =
      cached && cached.version >= space.version
        ? cached.index
        : await this.#lock.run(space.id, () => this.#update(space));
    if (withPeriods) await this.#lock.run(space.id, () => readPeriods(space, index));
    return index;
  }

  forget(space: SpaceId): void {
    this.#forgotten.set(space, true);
    this.#cached.delete(space);
  }

  async #update(space: OpenSpace): Promise<KeywordIndex> {
    const cached = this.#cached.get(space.id);
    if (cached && cached.version >= space.version) return cached.index;
    // Unlearning a value changes the text that records show, but not their versions, so the index is rebuilt.
    const unlearnt = idsOf(space.values.unlearnt).join();
    const isUsable = cached?.unlearnt === unlearnt && !cached.index.needsRebuild;
    const { index, version } = isUsable ? cached : { index: new KeywordIndex(), version: 0 };
    if (version >= space.version) return index;

    for (let reached = version; ;) {
      const page = await this.ledger.records.changedSince(space.id, reached, PAGE);
      // Lifting a restriction changes no record, so a team's index must already have the user's records.
      for (const record of await space.records.admit(page.filter(isMemory), EVEN_RESTRICTED)) {
        if (record.deletedAt !== null || record.status !== 'active') {
          index.remove(record.id);
          continue;
        }
        const { id, at, expiresAt, labels, owner, session } = record;
        const { text, name, role, title, reading, corrections = 0 } = openMemory(space, record);
        const byAssistant = role === 'assistant';
        const pieces =
          space.values.withUnlearnt(title === undefined ? text : `${title}\n${text}`).match(PIECE) ?? [];
        const terms = await mapWithPauses(pieces, (piece) => termsIn(space, record, piece));
        index.add(
          {
            id,
            at,
            expiresAt,
            mergedInto: record.mergedInto,
            labels,
            privateTo: soleReaderOf(record),
            owner,
            session,
            speaker: byAssistant ? [] : termsOf(name ?? ''),
            byAssistant,
            characters: text.length,
            hasNumber: /(?<![_.\d])\d/.test(text),
            hasName: /[\p{Ll},] \p{Lu}\p{L}/u.test(text),
            reading,
            corrections,
            asks: text.includes('?'),
            dated: mentionsTime(text),
          },
          terms.flat(),
        );
      }
      if (page.length < PAGE) break;
      reached = page.at(-1)?.version ?? reached;
    }
    if (version > 0) for (const id of await this.ledger.tombstones.since(space.id, version)) index.remove(id);
    if (!this.#forgotten.has(space.id))
      this.#cached.set(space.id, { index, version: space.version, unlearnt });
    return index;
  }
}

/**
 * A name is indexed under both its token and its words, so any form of it matches. So does an ordinary word that
 * was mistaken for a name. A team's record about a user has no tokens to restore.
 */
function termsIn({ id, values }: OpenSpace, { owner }: MemoryRecord, text: string): string[] {
  const names = owner === id ? (text.match(/\[(?:TEAM_)?PERSON_[\d.]+\]/g) ?? []) : [];
  if (names.length === 0) return termsOf(text);
  return [
    ...termsOf(text),
    ...termsOf(names.map((token) => values.entryOf(token)?.spelling ?? '').join(' '), text),
  ];
}

async function readPeriods(space: OpenSpace, index: KeywordIndex): Promise<void> {
  const unread = [...index.all()].filter(({ dated, told }) => dated && told === undefined);
  for (const page of chunks(unread, PAGE)) {
    const records = (await space.records.get(idsOf(page))).filter(isMemory);
    for (const document of page) {
      await pause();
      const record = records.find(({ id }) => id === document.id);
      document.told = record
        ? periodsTold(openMemory(space, record).text.slice(0, PERIOD_SEARCH_LENGTH), record.at)
        : [];
    }
  }
}

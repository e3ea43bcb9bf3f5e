import { LRUCache } from 'lru-cache';
import type { SpaceId } from '../../domain/brands.js';
import { isMemory } from '../../domain/records.js';
import { Interned } from '../../platform/interned.js';
import { KeyedLock } from '../../platform/keyed-lock.js';
import { chunks, idsOf } from '../../platform/lists.js';
import { giveWay, pause } from '../../platform/pause.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { openMemory } from '../../vault/bodies.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import { IDLE_LIFETIME, type OpenSpace } from '../../vault/spaces.js';
import { isSearchable, periodsIn, readForIndex, unlearningStamp } from './entry.js';
import { KeywordIndex } from './keyword-index.js';
import { readSegments } from './read-segments.js';

/** The cache's size. Small indexes reload quickly, and need not fill it. */
const CACHED = { documents: 130_000, indexes: 400 };
const PAGE = 50;

interface Cached {
  index: KeywordIndex;
  version: number;
  unlearnt: string;
}

/**
 * An LRU cache of keyword indexes. Each is loaded from its segments, and then follows the ledger's changes.
 * An idle index is evicted long before the ledger drops the tombstones that the index has not seen.
 */
export class KeywordIndexes {
  readonly #lock = new KeyedLock();
  readonly #cached = new LRUCache<SpaceId, Cached>({
    max: CACHED.indexes,
    maxSize: CACHED.documents,
    sizeCalculation: ({ index }) => Math.min(index.slots + 1, CACHED.documents),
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
    const unlearnt = unlearningStamp(space);
    const isUsable = cached?.unlearnt === unlearnt && !cached.index.needsRebuild;
    const index = isUsable ? await this.#catchUp(space, cached) : await this.#load(space);
    if (!this.#forgotten.has(space.id))
      this.#cached.set(space.id, { index, version: space.version, unlearnt });
    return index;
  }

  async #load(space: OpenSpace): Promise<KeywordIndex> {
    const index = new KeywordIndex();
    for await (const { memories } of readSegments(this.ledger, space)) {
      if (memories.length > 1 && index.size > 0) await giveWay();
      for (const memory of memories) index.add(memory);
    }
    return index;
  }

  async #catchUp(space: OpenSpace, { index, version }: Cached): Promise<KeywordIndex> {
    const shared = new Interned();
    for (let reached: number | undefined = version; reached !== undefined;) {
      const page = await this.ledger.records.changedSince(space.id, reached, PAGE);
      for (const record of await space.records.admit(page.filter(isMemory), EVEN_RESTRICTED)) {
        if (isSearchable(record)) index.add(await readForIndex(space, record, { shared }));
        else index.remove(record.id);
      }
      reached = page[PAGE - 1]?.version;
    }
    for (const id of await this.ledger.tombstones.since(space.id, version)) index.remove(id);
    return index;
  }
}

async function readPeriods(space: OpenSpace, index: KeywordIndex): Promise<void> {
  const unread = [...index.all()].filter(({ dated, told }) => dated && told === null);
  for (const page of chunks(unread, PAGE)) {
    const records = (await space.records.get(idsOf(page))).filter(isMemory);
    for (const document of page) {
      await pause();
      const record = records.find(({ id }) => id === document.id);
      document.told = record ? periodsIn(openMemory(space, record).text, record.at) : [];
    }
  }
}

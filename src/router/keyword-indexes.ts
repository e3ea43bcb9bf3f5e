import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { SpaceId } from '../domain/brands.js';
import { KeyedLock } from '../domain/keyed-lock.js';
import { isMemory, soleReaderOf } from '../domain/records.js';
import { mentionsTime } from '../language/period.js';
import { termsOf } from '../language/terms.js';
import type { Ledger } from '../stores/ledger/port.js';
import { openMemory } from '../vault/bodies.js';
import { IDLE_LIFETIME, type OpenSpace } from '../vault/spaces.js';
import { KeywordIndex } from './keyword-index.js';
import { ASSISTANT } from './ranking.js';

/** The cache's size, in documents. */
const CACHED_DOCUMENTS = 160_000;
/** What an index costs beside its documents. In a small one, nearly every term is new. */
const INDEX_COST = 100;
/** Other requests get a turn after each page. */
const PAGE = 50;

/**
 * The keyword indexes of the spaces last used, each brought up to its space's version by deltas from the ledger.
 * An idle one is dropped well before the tombstones that it has not seen are.
 */
export class KeywordIndexes {
  readonly #lock = new KeyedLock();
  readonly #held = new LRUCache<SpaceId, { index: KeywordIndex; version: number }>({
    maxSize: CACHED_DOCUMENTS,
    sizeCalculation: ({ index }) => Math.min(index.slots + INDEX_COST, CACHED_DOCUMENTS),
    ttl: IDLE_LIFETIME,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(private readonly ledger: Ledger) {}

  async of(space: OpenSpace): Promise<KeywordIndex> {
    const held = this.#held.get(space.id);
    return held && held.version >= space.version
      ? held.index
      : this.#lock.run(space.id, () => this.#update(space));
  }

  forget(space: SpaceId): void {
    void this.#lock.run(space, async () => this.#held.delete(space));
  }

  async #update(space: OpenSpace): Promise<KeywordIndex> {
    const held = this.#held.get(space.id);
    const { index, version } = held && !held.index.isWorn ? held : { index: new KeywordIndex(), version: 0 };
    if (version >= space.version) return index;

    for (let reached = version; ; await setImmediate()) {
      const page = await this.ledger.records.changedSince(space.id, reached, PAGE);
      for (const record of await space.records.admit(page.filter(isMemory))) {
        if (record.deletedAt !== null || record.status !== 'active') {
          index.remove(record.id);
          continue;
        }
        const { id, at, expiresAt, labels, owner, session } = record;
        const { text, name, role, title } = openMemory(space, record);
        const speaker = role === 'assistant' ? [ASSISTANT] : termsOf(name ?? '');
        index.add(
          {
            id,
            at,
            expiresAt,
            labels,
            privateTo: soleReaderOf(record),
            owner,
            session,
            speaker,
            asks: text.includes('?'),
            dated: mentionsTime(text),
          },
          termsOf(title === undefined ? text : `${title}\n${text}`),
        );
      }
      if (page.length < PAGE) break;
      reached = page.at(-1)?.version ?? reached;
    }
    if (version > 0) for (const id of await this.ledger.tombstones.since(space.id, version)) index.remove(id);
    this.#held.set(space.id, { index, version: space.version });
    return index;
  }
}

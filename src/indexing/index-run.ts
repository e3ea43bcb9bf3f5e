import type { MaskedText, SpaceId } from '../domain/brands.js';
import { isFact, isLive, isMemory, type LedgerRecord, type MemoryRecord } from '../domain/records.js';
import { MemveilError } from '../platform/errors.js';
import { chunks, itemAt } from '../platform/lists.js';
import { SECOND, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { LEASE } from '../stores/ledger/jobs.js';
import type { Job } from '../stores/ledger/port.js';
import { openMemory } from '../vault/bodies.js';
import { mayLeaveProcess } from '../vault/categories.js';
import { passagesOf } from '../vault/passages.js';
import { EVEN_RESTRICTED } from '../vault/space-records.js';
import type { OpenSpace } from '../vault/spaces.js';
import { maskedNow } from '../vault/tokens/masked-now.js';
import { checkVector } from './embedder-record.js';

const PASSAGES_PER_BATCH = 32;

/** An index write starts only with this much lease left, because a purge waits only until the lease ends. */
const LEASE_MARGIN = 20 * SECOND;

interface Passage {
  id: string;
  record: MemoryRecord;
  text: MaskedText;
}

type Versioned = LedgerRecord & { version: number };

/** What a write has committed a moment ago, which need not be read back. */
export interface JustCommitted {
  space: OpenSpace;
  records: readonly Versioned[];
}

/** Carries out leased jobs of one space and one index, a batch at a time, renewing the lease as it goes. */
export class IndexRun {
  /** The jobs that are not done yet. */
  open: readonly Job[];

  constructor(
    private readonly services: Services,
    jobs: readonly Job[],
    public leaseUntil: Instant,
  ) {
    this.open = jobs;
  }

  async finish(committed?: JustCommitted): Promise<void> {
    const { stores, clock } = this.services;
    const { space: spaceId, index } = itemAt(this.open, 0);
    const ids = new Set(this.open.map(({ record }) => record));
    const { space, records: all } = committed ?? (await this.#read(spaceId, [...ids]));
    const records = all.filter((record) => ids.has(record.id) && isLive(record, clock()));

    if (space && index === 'vector') await this.#embed(space, records.filter(isMemory));
    else if (records.length > 0) {
      await this.#renewLease();
      await stores.graph.put(
        spaceId,
        records
          .filter(isFact)
          .map(({ id, version, expiresAt, edge }) => ({ id, version, expiresAt, ...edge })),
      );
    }
    await this.#complete(this.open);
  }

  /** Releases the unfinished jobs. If the ledger is down, retries in the background until the lease ends. */
  async release(retryAt: Instant): Promise<void> {
    const { stores, clock } = this.services;
    const ids = this.open.map(({ id }) => id);
    await stores.ledger.outbox.release(ids, this.leaseUntil, retryAt).catch(() => {
      if (clock() < this.leaseUntil) setTimeout(() => void this.release(retryAt), SECOND).unref();
    });
  }

  async #read(
    id: SpaceId,
    ids: readonly string[],
  ): Promise<{ space: OpenSpace | null; records: Versioned[] }> {
    const space = await this.services.spaces.get(id, EVEN_RESTRICTED);
    return { space, records: ((await space?.records.get(ids)) ?? []).toSorted((a, b) => a.seq - b.seq) };
  }

  async #embed(space: OpenSpace, records: readonly MemoryRecord[]): Promise<void> {
    const { embedder, stores } = this.services;
    if (!embedder) throw new MemveilError('unavailable', 'There is no embedder.');
    const batches = chunks(
      records
        .filter((record) => !embedder.remote || mayLeaveProcess(space, record))
        .flatMap((record) => passagesIn(space, record)),
      PASSAGES_PER_BATCH,
    );

    for (const [number, batch] of batches.entries()) {
      // Once an erasure has fenced the space, no more of its text goes to the embedder.
      if (number > 0 && (await stores.ledger.spaces.get(space.id))?.fenced !== false) return;
      if (number > 0) await this.#checkOwners(space, batch);
      const vectors = await embedder.embed(
        batch.map(({ text }) => text),
        'passage',
      );
      await this.#renewLease();
      const isComparable = checkVector(stores.ledger, embedder.model, itemAt(vectors, 0), { storing: true });
      await stores.vector.after(isComparable).put(
        space.id,
        batch.map(({ id, record: { id: record, at, expiresAt, labels } }, i) => ({
          id,
          record,
          at,
          expiresAt,
          labels,
          vector: space.cipher.rotateVector(itemAt(vectors, i)),
        })),
      );
      const finished = new Set(
        batch.filter(({ id, record }) => id === record.vectorIds.at(-1)).map(({ record }) => record.id),
      );
      await this.#complete(this.open.filter(({ record }) => finished.has(record)));
    }
  }

  /** Stops the run if a user whom a team's records are about is being erased. The next run skips those records. */
  async #checkOwners(space: OpenSpace, batch: readonly Passage[]): Promise<void> {
    if ((await space.records.admit(batch.map(({ record }) => record))).length < batch.length)
      throw new MemveilError('unavailable', 'A user whom the records are about is being erased.');
  }

  /** Renews the lease if it is about to end. Throws if the jobs were purged, taken over or fenced in the meantime. */
  async #renewLease(): Promise<void> {
    const now = this.services.clock();
    if (this.leaseUntil - now >= LEASE_MARGIN) return;
    const { ledger } = this.services.stores;
    const ids = this.open.map(({ id }) => id);
    const renewed = await ledger.outbox.renew(ids, this.leaseUntil, now + LEASE);
    if (renewed) this.leaseUntil = now + LEASE;
    // This check sees a fence set during the renewal. An erasure that fences later sees the lease.
    if (!renewed || (await ledger.spaces.get(itemAt(this.open, 0).space))?.fenced !== false)
      throw new MemveilError('unavailable', 'The lease on the indexing jobs was lost.');
  }

  async #complete(jobs: readonly Job[]): Promise<void> {
    await this.services.stores.ledger.outbox.complete(jobs.map(({ id }) => id));
    this.open = this.open.filter((job) => !jobs.includes(job));
  }
}

function passagesIn(space: OpenSpace, record: MemoryRecord): Passage[] {
  const text = maskedNow(space, record, openMemory(space, record).text);
  return passagesOf(text, record.vectorIds.length).map((passage, i) => ({
    id: itemAt(record.vectorIds, i),
    record,
    text: passage,
  }));
}

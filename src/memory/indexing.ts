import { MemveilError } from '../domain/errors.js';
import { chunks, groupBy, itemAt } from '../domain/lists.js';
import { errorFields } from '../domain/log.js';
import {
  INDEXES,
  isFact,
  isLive,
  isMemory,
  type IndexName,
  type MemoryRecord,
  type Stored,
} from '../domain/records.js';
import { SECOND, type Instant } from '../domain/time.js';
import type { Embedder } from '../models/embedder.js';
import { LEASE } from '../stores/ledger/jobs.js';
import type { Job, Lease } from '../stores/ledger/port.js';
import type { Point } from '../stores/vector/port.js';
import { openMemory } from '../vault/bodies.js';
import { maskKnown } from '../vault/masking.js';
import { splitPassages } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { checkVector } from './embedder-record.js';
import type { MemoryParts } from './parts.js';

const JOBS_PER_BATCH = 32;

/** No write to an index begins this close to the end of its lease, because erasure waits only that long. */
const LEASE_MARGIN = 5 * SECOND;

/** Carries out a writer's own jobs. Returns the indexes that could not take them, which the outbox will catch up. */
export async function applyLease(parts: MemoryParts, { jobs, leaseUntil }: Lease): Promise<IndexName[]> {
  const pending: IndexName[] = [];
  for (const [index, own] of groupBy(jobs, (job) => job.index)) {
    if (!(await runJobs(parts, own, leaseUntil))) pending.push(index);
  }
  return pending;
}

/** Works through the outbox until it is empty or an index fails. Calls `onDone` with each batch's size. */
export async function catchUp(
  parts: MemoryParts,
  { stopping, onDone }: { stopping?: AbortSignal; onDone?: (jobs: number) => void } = {},
): Promise<void> {
  for (const index of INDEXES.filter((name) => isInUse(parts, name))) {
    for (let going = true; going && !stopping?.aborted;) {
      const leaseUntil = parts.clock() + LEASE;
      const jobs = await parts.stores.ledger.outbox.claim(index, parts.clock(), leaseUntil, JOBS_PER_BATCH);
      going = jobs.length > 0;
      for (const own of groupBy(jobs, (job) => job.space).values()) {
        if (await runJobs(parts, own, leaseUntil)) onDone?.(own.length);
        else going = false;
      }
    }
  }
}

/** With no embedder, vector jobs stay in the outbox, so that setting one later embeds all that was written. */
export function isInUse({ embedder }: MemoryParts, index: IndexName): boolean {
  return index !== 'vector' || embedder !== null;
}

/** Runs jobs of one space and index, and gives back what it could not do. Never rejects: the records are safe. */
async function runJobs(parts: MemoryParts, jobs: readonly Job[], leaseUntil: Instant): Promise<boolean> {
  const { outbox } = parts.stores.ledger;
  let done = 0;
  try {
    for (const batch of chunks(jobs, JOBS_PER_BATCH)) {
      await runBatch(parts, batch, leaseUntil);
      await outbox.complete(batch.map(({ id }) => id));
      done += batch.length;
    }
    return true;
  } catch (error) {
    // An embedder's trouble is reported where it is watched, once, and not for every write.
    const level = error instanceof MemveilError && error.code === 'unavailable' ? 'debug' : 'warn';
    parts.log[level](
      { ...errorFields(error), index: jobs[0]?.index },
      'an index is behind, and will catch up',
    );
    // If even this fails, the lease runs out by itself.
    await outbox
      .release(
        jobs.slice(done).map(({ id }) => id),
        parts.clock(),
      )
      .catch(() => {});
    return false;
  }
}

async function runBatch(parts: MemoryParts, jobs: readonly Job[], leaseUntil: Instant): Promise<void> {
  const { ledger, graph, vector } = parts.stores;
  const { space: spaceId, index } = itemAt(jobs, 0);
  const space = await parts.spaces.get(spaceId);
  if (!space) return;
  const stored = await ledger.records.get(
    spaceId,
    jobs.map(({ record }) => record),
  );
  const records = stored.filter((record) => isLive(record, parts.clock())).toSorted((a, b) => a.seq - b.seq);
  const checkLease = (): void => {
    if (parts.clock() > leaseUntil - LEASE_MARGIN)
      throw new MemveilError('unavailable', 'The lease ran out.');
  };

  if (index === 'graph') {
    checkLease();
    await graph.put(
      spaceId,
      records.filter(isFact).map(({ id, version, expiresAt, edge }) => ({ id, version, expiresAt, ...edge })),
    );
    return;
  }
  if (!parts.embedder) throw new MemveilError('unavailable', 'There is no embedder.');
  const points = await embedRecords(parts, parts.embedder, space, records.filter(isMemory));
  checkLease();
  if (points.length > 0) await vector.put(spaceId, points);
}

async function embedRecords(
  { stores }: MemoryParts,
  embedder: Embedder,
  space: OpenSpace,
  records: readonly Stored<MemoryRecord>[],
): Promise<Point[]> {
  const passages = records.flatMap((record) => {
    const text = maskKnown(openMemory(space.cipher, record).text, space.values);
    return splitPassages(text, record.vectorIds.length).map((passage, i) => ({
      record,
      passage,
      id: itemAt(record.vectorIds, i),
    }));
  });
  if (passages.length === 0) return [];
  const vectors = await embedder.embed(
    passages.map(({ passage }) => passage),
    'passage',
  );
  await checkVector(stores.ledger, embedder.model, itemAt(vectors, 0), { storing: true });
  return passages.map(({ id, record: { id: record, at, expiresAt, labels } }, i) => ({
    id,
    record,
    at,
    expiresAt,
    labels,
    vector: space.cipher.turn(itemAt(vectors, i)),
  }));
}

/**
 * Keeps users' keyword indexes on disk, in the background. A team gets no segments: its records about a user must
 * become unreadable with that user's key, and its many readers keep its index in memory.
 */
import { randomUUID } from 'node:crypto';
import type { SpaceId } from '../../domain/brands.js';
import { pagesOf } from '../../domain/paging.js';
import { ifUnreadable } from '../../platform/errors.js';
import { giveWay } from '../../platform/pause.js';
import { MINUTE } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { SegmentsDue } from '../../stores/ledger/port.js';
import { VERSIONS_BETWEEN_SEGMENTS } from '../../stores/ledger/port/segments.js';
import { readSegments, type ReadSegment } from './read-segments.js';
import { sealSegment } from './segment.js';

/** About 250 chat messages, which load in under a millisecond. A memory's own fields weigh as much as 20 terms. */
const WEIGHT = { ofSegment: 10_000, ofMemory: 20 };
const SPACES_PER_PAGE = 20;
const LEASE = { name: 'segments', lasts: MINUTE };

/** Writes the segments of every space that is due. One replica at a time does this. */
export async function writeDueSegments(services: Services, stopping?: AbortSignal): Promise<void> {
  const { stores, clock } = services;
  const { segments, leases } = stores.ledger;
  const holder = randomUUID();
  for await (const page of pagesOf<SegmentsDue>((last) => segments.due(last?.id ?? '', SPACES_PER_PAGE))) {
    if (!(await leases.take(LEASE.name, holder, clock(), clock() + LEASE.lasts))) return;
    try {
      const done: SegmentsDue[] = [];
      for (const due of page) {
        const needsNone = due.team !== null || due.version < VERSIONS_BETWEEN_SEGMENTS;
        // A missing key or a damaged record is reported where it is read. It must not stop the other spaces.
        if (needsNone || (await writeSegments(services, due.id, stopping).catch(ifUnreadable(true))))
          done.push(due);
      }
      await segments.markDone(done);
    } finally {
      await leases.release(LEASE.name, holder);
    }
    if (stopping?.aborted) return;
  }
}

/** Joins neighbours until a segment is full, and stores what is new. Returns false if that has to be done again. */
export async function writeSegments(
  { stores: { ledger }, spaces }: Services,
  id: SpaceId,
  stopping?: AbortSignal,
): Promise<boolean> {
  const space = stopping?.aborted ? null : await spaces.get(id);
  if (!space) return false;
  const store = async (segment: ReadSegment): Promise<boolean> => {
    if (segment.isStored) return true;
    await giveWay();
    const ids = segment.memories.map(({ entry }) => entry.id);
    return ledger.segments.put(space, sealSegment(space, segment), ids);
  };

  let open: ReadSegment = { after: 0, last: 0, memories: [], isStored: true };
  let weight = Infinity;
  for await (const next of readSegments(ledger, space, { withPeriods: true })) {
    const added = next.memories.reduce((sum, { terms }) => sum + WEIGHT.ofMemory + terms.length, 0);
    if (weight + added <= WEIGHT.ofSegment) {
      open = {
        after: open.after,
        last: next.last,
        memories: [...open.memories, ...next.memories],
        isStored: false,
      };
      weight += added;
    } else if (!stopping?.aborted && (await store(open))) [open, weight] = [next, added];
    else return false;
  }
  return store(open);
}

/**
 * A session's digest, or rolling summary: a few sentences quoted from the session, chosen again as it grows.
 */
import { MEMVEIL } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import {
  isLive,
  isMemory,
  ofKind,
  PUBLISHED,
  WRITTEN_KINDS,
  type MemoryRecord,
  type Stored,
  type WorkRecord,
} from '../domain/records.js';
import { mostTelling } from '../language/extract.js';
import { distinct, idsOf } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { earlier, type Instant } from '../platform/time.js';
import { newRecord } from '../records/new-record.js';
import { lineOf, quoteOf, idsThatStatedFacts } from '../records/quotes.js';
import { openMemory, openWork, sealWork } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';

const MOST_LINES = 8;
const PAGE = 200;

const keyOf = ({ cipher }: OpenSpace, session: Blind): Blind => cipher.blind('digest', session);

/** Also returns a digest that has expired or been deleted. */
export async function digestOf(space: OpenSpace, session: Blind): Promise<WorkRecord<'digest'> | undefined> {
  return (await space.records.bySourceKey([keyOf(space, session)])).find(ofKind('digest'));
}

/** Every agent reads the digest, so it quotes nothing private. It quotes nothing versioned either. */
export function maySummarise(record: MemoryRecord): boolean {
  return (
    !record.private &&
    record.retention !== 'transient' &&
    (record.kind === 'message' || record.kind === 'event')
  );
}

/**
 * The records to put so that the digest covers the whole session. A digest expires or is deleted with any of
 * its sources. It is then made again from the remaining messages.
 */
export async function updatedDigest(space: OpenSpace, session: Blind, now: Instant): Promise<WorkRecord[]> {
  const before = await digestOf(space, session);
  const current = before && isLive(before, now) ? before : undefined;
  const { through: from = 0 } = current ? openWork(space, current) : {};
  const quoted = (await space.records.get(idsOf(current?.sources ?? []))).filter(isMemory);

  let lines = quoted.toSorted((a, b) => a.seq - b.seq).flatMap((record) => quoteOf(space, record));
  let last: Stored<MemoryRecord> | undefined;
  const query = {
    kinds: WRITTEN_KINDS,
    statuses: PUBLISHED,
    labels: [],
    session,
    liveAt: now,
    cursor: from,
    limit: PAGE,
  };
  for await (const page of space.records.pages(query)) {
    const messages = page.filter(isMemory).filter(maySummarise);
    const stated = await idsThatStatedFacts(space, messages);
    const quotable = messages.filter(({ id }) => !stated.has(id));
    const fresh = await mapWithPauses(quotable, (record) => quoteOf(space, record));
    lines = mostTelling([...lines, ...fresh.flat()], MOST_LINES);
    last = messages.at(-1) ?? last;
  }
  if (!last) return [];

  const ends = (lines.length > 0 ? lines.map(({ record }) => record) : [last]).map(
    ({ expiresAt }) => expiresAt,
  );
  const digest = sealWork<'digest'>(
    space,
    {
      ...(current ?? newRecord(space, { kind: 'digest', agent: MEMVEIL, session, now })),
      retention: 'episode',
      at: last.at,
      expiresAt: ends.reduce(earlier),
      sourceKey: keyOf(space, session),
      valueIds: distinct(lines.flatMap(({ valueIds }) => valueIds)),
      sources: lines.map(({ source }) => source),
    },
    { sessionId: openMemory(space, last).sessionId ?? '', lines: lines.map(lineOf), through: last.seq },
  );
  return before && !current ? [{ ...before, sourceKey: null }, digest] : [digest];
}

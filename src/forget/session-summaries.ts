import { randomUUID } from 'node:crypto';
import { MEMVEIL } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import {
  isLive,
  isMemory,
  WRITTEN_KINDS,
  type LedgerRecord,
  type MemoryRecord,
  type Stored,
} from '../domain/records.js';
import { mostTelling } from '../language/extract.js';
import { distinct, groupBy, itemAt } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { newRecord } from '../records/new-record.js';
import { daysBetween, derivedBody, lineOf, quoteOf, type Quote } from '../records/quotes.js';
import { restoredAt } from '../stores/ledger/marks.js';
import type { Ledger } from '../stores/ledger/port.js';
import { openMemory, sealMemory } from '../vault/bodies.js';
import { composeMasked } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { valueIdsIn } from '../vault/tokens/masking.js';

const MOST_LINES = 3;

/**
 * The records to put so that each session with messages that age out leaves one summary. An existing summary
 * is replaced by a new one, chosen from its lines and the new messages.
 */
export async function summariesOf(
  ledger: Ledger,
  space: OpenSpace,
  going: readonly Stored[],
  now: Instant,
): Promise<LedgerRecord[]> {
  if (space.team !== null) return [];
  const agedOut = going
    .filter(isMemory)
    .filter(
      ({ retention, kind }) =>
        space.policy.summarised.has(retention) && WRITTEN_KINDS.some((written) => written === kind),
    )
    .filter(
      (record) =>
        record.deletedAt === null && !record.explicitExpiry && !record.private && record.status === 'active',
    )
    .toSorted((a, b) => a.seq - b.seq);
  if (agedOut.length === 0) return [];
  // Messages that expired before a restore leave no summary. They may have left one earlier, which was
  // deleted since.
  const since = (await restoredAt(ledger)) ?? -Infinity;

  const changes: LedgerRecord[] = [];
  for (const [session, records] of groupBy(agedOut, (record) => record.session)) {
    const fresh = records.filter(({ expiresAt }) => (expiresAt ?? now) > since);
    if (session === null || fresh.length === 0) continue;
    const [before] = (await space.records.bySourceKey([keyOf(space, session)])).filter(isMemory);
    const current = before && isLive(before, now) ? before : undefined;

    const candidates = [
      ...(current ? linesOf(space, current) : []),
      ...fresh.flatMap((record) => quoteOf(space, record)),
    ];
    const lines = mostTelling(
      candidates.toSorted((a, b) => a.source.at - b.source.at),
      MOST_LINES,
    );
    if (lines.every(({ source }) => current?.sources.some(({ id }) => id === source.id))) continue;
    // The old summary gives up its source key, and is deleted if it is live. The new summary inherits its
    // expiry, so that no line outlives the first summary that contained it.
    if (before && !going.some(({ id }) => id === before.id))
      changes.push({ ...before, sourceKey: null, deletedAt: current ? now : before.deletedAt });
    const expiresAt = current?.expiresAt ?? now + space.policy.lifetimes.episode;
    const { sessionId } = openMemory(space, itemAt(fresh, 0));
    changes.push(summaryOf(space, lines, { session, sessionId, now, expiresAt }));
  }
  return changes;
}

const keyOf = ({ cipher }: OpenSpace, session: Blind): Blind => cipher.blind('summary', session);

/** A summary has a heading, and then a line for each of its sources, in their order. */
function linesOf(space: OpenSpace, summary: MemoryRecord): Quote[] {
  const lines = openMemory(space, summary).text.split('\n').slice(1);
  return summary.sources.map((source, i) => {
    const [speaker = '', text = ''] = itemAt(lines, i).split(/: (.*)/);
    const valueIds = valueIdsIn([speaker, text], space.values).filter((id) => summary.valueIds.includes(id));
    return { speaker, text, source, valueIds };
  });
}

function summaryOf(
  space: OpenSpace,
  lines: readonly Quote[],
  {
    session,
    sessionId,
    now,
    expiresAt,
  }: { session: Blind; sessionId: string | null; now: Instant; expiresAt: Instant },
): MemoryRecord {
  const times = lines.map(({ source }) => source.at);
  const days = daysBetween(Math.min(...times), Math.max(...times));
  const text = composeMasked([`From a session of ${days}:`, ...lines.map(lineOf)].join('\n'));
  const record: Omit<MemoryRecord, 'body'> = {
    ...newRecord(space, { kind: 'summary', agent: MEMVEIL, session, now }),
    retention: 'episode',
    at: Math.max(...times),
    expiresAt,
    sourceKey: keyOf(space, session),
    valueIds: distinct(lines.flatMap(({ valueIds }) => valueIds)),
    vectorIds: [randomUUID()],
    sources: lines.map(({ source }) => source),
  };
  return sealMemory(space, record, derivedBody(text, sessionId));
}

import { randomUUID } from 'node:crypto';
import type { Blind } from '../domain/brands.js';
import { distinct, groupBy, itemAt } from '../domain/lists.js';
import {
  isLive,
  isMemory,
  type LedgerRecord,
  type MemoryRecord,
  type SourceStub,
  type Stored,
} from '../domain/records.js';
import { toIso, type Instant } from '../domain/time.js';
import { bestSentence, mostTelling } from '../language/extract.js';
import type { Ledger } from '../stores/ledger/port.js';
import { openMemory, sealMemory, stubOf } from '../vault/bodies.js';
import { agentLabel, labelsOf } from '../vault/labels.js';
import { valueIdsIn } from '../vault/masking.js';
import { composed } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { restoredAt } from './marks.js';

const MOST_LINES = 3;
const AGENT = 'memveil';

/** A sentence of one message. A summary has a heading, and then a line for each of its sources, in their order. */
interface Line {
  text: string;
  source: SourceStub;
  valueIds: readonly string[];
}

/**
 * The changes by which each session among records that are about to be purged leaves one summary. A session that has
 * one already gets another in its place, chosen from the old one's lines and the new messages.
 */
export async function summariesOf(
  ledger: Ledger,
  space: OpenSpace,
  going: readonly Stored[],
  now: Instant,
): Promise<LedgerRecord[]> {
  const agedOut = going
    .filter(isMemory)
    .filter(({ retention, kind }) => space.policy.summarised.has(retention) && kind !== 'summary')
    .filter((record) => record.deletedAt === null && !record.explicitExpiry && !record.private)
    .toSorted((a, b) => a.seq - b.seq);
  if (agedOut.length === 0) return [];
  // What had expired before a restore may have left a summary that was deleted since, so it leaves no other.
  const since = (await restoredAt(ledger)) ?? -Infinity;

  const changes: LedgerRecord[] = [];
  for (const [session, records] of groupBy(agedOut, (record) => record.session)) {
    const fresh = records.filter(({ expiresAt }) => (expiresAt ?? now) > since);
    if (session === null || fresh.length === 0) continue;
    const [before] = (await ledger.records.bySourceKey(space.id, [keyOf(space, session)])).filter(isMemory);
    const standing = before && isLive(before, now) ? before : undefined;

    const candidates = [
      ...(standing ? linesOf(space, standing) : []),
      ...fresh.flatMap((record) => lineFrom(space, record)),
    ];
    const lines = mostTelling(
      candidates.toSorted((a, b) => a.source.at - b.source.at),
      MOST_LINES,
    );
    if (lines.every(({ source }) => standing?.sources.some(({ id }) => id === source.id))) continue;
    // The old one gives up its key, and if it is live its place. No line outlives the summary that first held it.
    if (before && !going.some(({ id }) => id === before.id))
      changes.push({ ...before, sourceKey: null, deletedAt: standing ? now : before.deletedAt });
    const expiresAt = standing?.expiresAt ?? now + space.policy.lifetimes.episode;
    const { sessionId } = openMemory(space.cipher, itemAt(fresh, 0));
    changes.push(summaryOf(space, lines, { session, sessionId, now, expiresAt }));
  }
  return changes;
}

const keyOf = ({ cipher }: OpenSpace, session: Blind): Blind => cipher.blind('summary', session);

function lineFrom({ cipher }: OpenSpace, record: MemoryRecord): Line[] {
  const { text, name, role } = openMemory(cipher, record);
  if (role === 'system' || role === 'developer') return [];
  const line = `${name ?? role}: ${bestSentence(text)}`.replace(/\s+/g, ' ');
  return [{ text: line, source: stubOf(cipher, record, text), valueIds: record.valueIds }];
}

function linesOf({ cipher }: OpenSpace, summary: MemoryRecord): Line[] {
  const texts = openMemory(cipher, summary).text.split('\n').slice(1);
  return summary.sources.map((source, i) => ({ text: itemAt(texts, i), source, valueIds: summary.valueIds }));
}

function summaryOf(
  space: OpenSpace,
  lines: readonly Line[],
  {
    session,
    sessionId,
    now,
    expiresAt,
  }: { session: Blind; sessionId: string | null; now: Instant; expiresAt: Instant },
): MemoryRecord {
  const times = lines.map(({ source }) => source.at);
  const days = distinct([Math.min(...times), Math.max(...times)].map((at) => toIso(at).slice(0, 10)));
  const text = composed(
    [`From a session of ${days.join(' to ')}:`, ...lines.map((line) => line.text)].join('\n'),
  );
  const record: Omit<MemoryRecord, 'body'> = {
    id: randomUUID(),
    owner: space.id,
    kind: 'summary',
    status: 'active',
    retention: 'episode',
    at: Math.max(...times),
    createdAt: now,
    expiresAt,
    explicitExpiry: false,
    deletedAt: null,
    private: false,
    session,
    agent: agentLabel(space.cipher, AGENT),
    labels: labelsOf(space, { session, agent: AGENT, kind: 'summary' }),
    sourceKey: keyOf(space, session),
    valueIds: distinct(
      lines.flatMap((line) =>
        valueIdsIn([line.text], space.values).filter((id) => line.valueIds.includes(id)),
      ),
    ),
    vectorIds: [randomUUID()],
    sources: lines.map(({ source }) => source),
    edge: null,
  };
  return sealMemory(space.cipher, record, {
    text,
    role: 'system',
    name: null,
    sessionId,
    sourceId: null,
    agent: AGENT,
    tags: [],
    metadata: {},
  });
}

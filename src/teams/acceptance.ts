/** What accepting a proposal does. Its review and its acceptance share this, so that they cannot disagree. */
import { statusOf } from '../domain/facts.js';
import {
  isLive,
  isMemory,
  PUBLISHED,
  type FactRecord,
  type MemoryRecord,
  type Stored,
} from '../domain/records.js';
import { stateAll } from '../facts/state-facts.js';
import { statementOf } from '../facts/statements.js';
import { Timelines } from '../facts/timelines.js';
import { idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import type { Draft } from '../records/write.js';
import { publishVersion } from '../remember/versions.js';
import { openFact } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';

export type Proposed = MemoryRecord | FactRecord;

/** An accepted fact is stated in its proposer's name, so it may confirm another fact or be disputed. */
export async function draftAcceptance(space: OpenSpace, record: Proposed, now: Instant): Promise<Draft> {
  if (isMemory(record)) return publishVersion(space, record, now);
  const stated = await stateAll(new Timelines(space, now), [statementOf(space, openFact(space, record))]);
  const isAbsorbed = !idsOf(stated.put).includes(record.id);
  return isAbsorbed ? { ...stated, put: [...stated.put, { ...record, deletedAt: now }] } : stated;
}

/** The records that are published together with a proposal, and those that stand in their place now. */
export async function touchedBy(
  space: OpenSpace,
  record: Stored<Proposed>,
  now: Instant,
): Promise<{ proposed: Stored[]; current: Stored[] }> {
  if (!isMemory(record)) {
    const current = (await space.records.factsAbout(record.edge.subject)).filter(
      (fact) =>
        fact.edge.predicate === record.edge.predicate &&
        isLive(fact, now) &&
        PUBLISHED.includes(fact.status) &&
        statusOf(fact, now) !== 'superseded',
    );
    return { proposed: [record], current };
  }
  const { shown, current } = await publishVersion(space, record, now);
  const stored = async (records: readonly MemoryRecord[]): Promise<Stored[]> =>
    (await space.records.get(idsOf(records))).toSorted((a, b) => a.seq - b.seq);
  return { proposed: await stored(shown), current: await stored(current) };
}

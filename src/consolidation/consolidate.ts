import { randomUUID } from 'node:crypto';
import { eventOf } from '../audit/events.js';
import { requireLayer, systemCaller } from '../auth/permissions.js';
import type { WhereQuery } from '../contract/common.js';
import type { Consolidation } from '../contract/consolidation.js';
import type { Caller } from '../domain/access.js';
import type { SpaceId } from '../domain/brands.js';
import { isFor, isLive } from '../domain/records.js';
import { forget } from '../forget/deletion/forget-one.js';
import { applyLease, isInUse } from '../indexing/outbox.js';
import type { MemoryParts } from '../memory-parts.js';
import { idsOf, itemAt } from '../platform/lists.js';
import { errorFields } from '../platform/log.js';
import { MINUTE, type Instant } from '../platform/time.js';
import { presentMemory } from '../records/present.js';
import { thatStatedFacts } from '../records/quotes.js';
import { beginReading } from '../records/read.js';
import { consolidationFor } from '../records/write-only.js';
import { leaseFor } from '../stores/ledger/jobs.js';
import { readerOf, writerOf } from '../vault/labels.js';
import { about, type OpenSpace } from '../vault/spaces.js';
import { duplicatesAmong } from './duplicates.js';
import { episodesOf, type Episode } from './episodes.js';
import { findingOf, insightOf, type Finding } from './insights.js';
import { themesAmong } from './themes.js';

/** So many themes are put into words in one run, the largest first. */
const MOST_INSIGHTS = 20;
const SPACES_PER_ROUND = 100;
/** Longer than a run with a slow LLM. */
const RUN_LEASE = 30 * MINUTE;

const NOTHING: Consolidation = { merged: 0, insights: [], pending: [] };

export async function consolidate(
  parts: MemoryParts,
  caller: Caller,
  request: WhereQuery,
): Promise<Consolidation> {
  requireLayer(caller, 'messages');
  const reading = await beginReading(parts, caller, request, 'write');
  if (!reading) return NOTHING;
  const { view, query } = reading;
  const done = await consolidateSpace(
    parts,
    caller,
    view,
    writerOf(view, caller, view.now).owners ?? query.owners,
  );
  return consolidationFor(caller, done);
}

/** Consolidates the spaces whose tenant's policy says that it is time, and returns how many. */
export async function consolidateDue(parts: MemoryParts, stopping?: AbortSignal): Promise<number> {
  const { ledger } = parts.stores;
  const holder = randomUUID();
  let done = 0;
  for (const { tenant } of await ledger.audit.chains()) {
    const { afterEpisodes, every } = parts.policies(tenant).consolidation;
    if ((afterEpisodes ?? every) === undefined) continue;
    const due = {
      count: afterEpisodes ?? Number.MAX_SAFE_INTEGER,
      since: every === undefined ? 0 : parts.clock() - every,
    };
    for (const id of await ledger.spaces.unconsolidated(tenant, due, SPACES_PER_ROUND)) {
      const name = `consolidate ${id}`;
      if (
        stopping?.aborted ||
        !(await ledger.leases.take(name, holder, parts.clock(), parts.clock() + RUN_LEASE))
      )
        continue;
      try {
        const space = await parts.spaces.get(id);
        if (space) await consolidateSpace(parts, systemCaller('sweeper', tenant), space, undefined);
        await ledger.leases.release(name, holder);
        done++;
      } catch (error) {
        // The lease stays, as a pause before the next try.
        parts.log.warn({ ...errorFields(error), space: id }, 'a space could not be consolidated');
      }
    }
  }
  return done;
}

/** The slow part works on the space as it was. Only what still stands afterwards is committed. */
async function consolidateSpace(
  parts: MemoryParts,
  caller: Caller,
  before: OpenSpace,
  owners: readonly SpaceId[] | undefined,
): Promise<Consolidation> {
  const episodes = await episodesOf(before, parts.clock(), owners);
  const keepers = await duplicatesAmong(episodes);
  const unmerged = episodes.filter(({ record }) => (keepers.get(record.id) ?? null) !== record.mergedInto);
  const findings = await findingsAmong(parts, before, episodes);

  const outcome = await parts.spaces.change(before.id, async (space) => {
    const now = parts.clock();
    const view = { ...about(space, before.owner), reveal: false, now };
    const merged = (await space.records.get(unmerged.map(({ record }) => record.id)))
      .filter((record) => isLive(record, now))
      .map((record) => ({ ...record, mergedInto: keepers.get(record.id) ?? null }));
    const standing: Finding[] = [];
    for (const finding of findings) if (await stillStands(space, finding, now)) standing.push(finding);

    const insights = standing.map((finding) => insightOf(space, finding, now));
    const put = [...merged, ...insights];
    const lease = leaseFor(space.id, insights, now);
    const audit = put.length > 0 ? [eventOf(caller, 'consolidation', space.id, idsOf(put), now)] : [];
    return {
      change: { put, index: lease, audit, episodes: owners === undefined ? null : undefined },
      result: {
        lease,
        replaced: standing.flatMap(({ replaces }) => replaces),
        merged: merged.filter(
          (record) => record.mergedInto !== null && isFor(record, readerOf(view, caller, now)),
        ).length,
        insights: insights.map((insight) => presentMemory(view, insight)),
      },
    };
  });
  if (!outcome) return NOTHING;
  const { lease, replaced, ...done } = outcome;
  const pending = (await applyLease(parts, lease)).filter((index) => isInUse(parts, index));
  if (replaced.length > 0)
    await forget(parts, caller, { space: before.id, ids: replaced, valueIds: [], action: 'consolidation' });
  return { ...done, pending };
}

/** Nothing is put into words about a user whose erasure has begun meanwhile. */
async function findingsAmong(
  parts: MemoryParts,
  space: OpenSpace,
  episodes: readonly Episode[],
): Promise<Finding[]> {
  const records = episodes.map(({ record }) => record);
  const stated = await thatStatedFacts(space, records);
  const themes = await themesAmong(episodes.filter(({ record }) => !stated.has(record.id)));
  const findings: Finding[] = [];
  for (const theme of themes.toSorted((a, b) => b.length - a.length)) {
    if (findings.length === MOST_INSIGHTS) break;
    const owner = await parts.stores.ledger.spaces.get(itemAt(theme, 0).record.owner);
    if (!owner || owner.fenced) continue;
    const finding = await findingOf(parts, space, theme, parts.clock());
    if (finding) findings.push(finding);
  }
  return findings;
}

/** False when a source or an insight that it builds on has been deleted meanwhile, or another run has been first. */
async function stillStands(
  space: OpenSpace,
  { episodes, replaces }: Finding,
  now: Instant,
): Promise<boolean> {
  const ids = episodes.map(({ record }) => record.id);
  const live = (await space.records.get(ids)).filter((record) => isLive(record, now));
  const insights = (await space.records.derivedFrom(ids)).filter(
    (record) => record.kind === 'insight' && isLive(record, now),
  );
  return (
    live.length === ids.length &&
    insights.length === replaces.length &&
    insights.every(({ id }) => replaces.includes(id))
  );
}

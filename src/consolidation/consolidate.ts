import { randomUUID } from 'node:crypto';
import { requireLayer, systemCaller } from '../auth/permissions.js';
import type { WhereQuery } from '../contract/common.js';
import type { Consolidation } from '../contract/consolidation.js';
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import { isFor, isLive } from '../domain/records.js';
import { deleteAndIndex } from '../forget/deletion/delete.js';
import { applyLease, isInUse } from '../indexing/outbox.js';
import { idsOf, itemAt } from '../platform/lists.js';
import { errorFields } from '../platform/log.js';
import { MINUTE, type Instant } from '../platform/time.js';
import { presentMemory } from '../records/kinds/memory.js';
import { idsThatStatedFacts } from '../records/quotes.js';
import { beginRead } from '../records/read.js';
import { consolidationFor } from '../records/write-only.js';
import type { Services } from '../services.js';
import { leaseFor } from '../stores/ledger/jobs.js';
import { unchangedAmong } from '../vault/bodies.js';
import { readerOf, writerOf } from '../vault/labels.js';
import { aboutUser, type OpenSpace } from '../vault/spaces.js';
import { duplicatesAmong } from './duplicates.js';
import { episodesOf, type Episode } from './episodes.js';
import { draftInsight, sealInsight, type DraftInsight } from './insights.js';
import { themesAmong } from './themes.js';

/** The most insights that one run writes. The largest themes come first. */
const MOST_INSIGHTS = 20;
const SPACES_PER_ROUND = 100;
/** Longer than a run with a slow LLM. */
const RUN_LEASE = 30 * MINUTE;

const NOTHING: Consolidation = { merged: 0, insights: [], pending: [] };

export async function consolidate(
  services: Services,
  caller: Caller,
  request: WhereQuery,
): Promise<Consolidation> {
  requireLayer(caller, 'messages');
  const read = await beginRead(services, caller, request, 'write');
  if (!read) return NOTHING;
  const { view, query } = read;
  const done = await consolidateSpace(
    services,
    caller,
    view,
    writerOf(view, caller, view.now).owners ?? query.owners,
  );
  return consolidationFor(caller, done);
}

/** Consolidates the spaces that are due under their tenant's policy, and returns their number. */
export async function consolidateDue(services: Services, stopping?: AbortSignal): Promise<number> {
  const { ledger } = services.stores;
  const worker = randomUUID();
  let done = 0;
  for (const { tenant } of await ledger.audit.chains()) {
    const { afterEpisodes, every } = services.policies(tenant).consolidation;
    if ((afterEpisodes ?? every) === undefined) continue;
    const due = {
      count: afterEpisodes ?? Number.MAX_SAFE_INTEGER,
      since: every === undefined ? 0 : services.clock() - every,
    };
    for (const id of await ledger.spaces.unconsolidated(tenant, due, SPACES_PER_ROUND)) {
      const name = `consolidate ${id}`;
      if (
        stopping?.aborted ||
        !(await ledger.leases.take(name, worker, services.clock(), services.clock() + RUN_LEASE))
      )
        continue;
      try {
        const space = await services.spaces.get(id);
        if (space) await consolidateSpace(services, systemCaller('sweeper', tenant), space, undefined);
        await ledger.leases.release(name, worker);
        done++;
      } catch (error) {
        // The lease is not released, so that it delays the next attempt.
        services.log.warn({ ...errorFields(error), space: id }, 'a space could not be consolidated');
      }
    }
  }
  return done;
}

/** Drafting is slow, so it works on a snapshot. Only the drafts that are still valid are committed. */
async function consolidateSpace(
  services: Services,
  caller: Caller,
  before: OpenSpace,
  owners: readonly SpaceId[] | undefined,
): Promise<Consolidation> {
  const episodes = await episodesOf(before, services.clock(), owners);
  const keepers = await duplicatesAmong(episodes);
  const unmerged = episodes.filter(({ record }) => (keepers.get(record.id) ?? null) !== record.mergedInto);
  const drafts = await draftInsights(services, before, episodes);

  const outcome = await services.spaces.change(before.id, async (space) => {
    const now = services.clock();
    const view = { ...aboutUser(space, before.owner), reveal: false, now };
    const merged = (await unchangedAmong(space, unmerged, now)).map((record) => ({
      ...record,
      mergedInto: keepers.get(record.id) ?? null,
    }));
    const stillValid: DraftInsight[] = [];
    for (const draft of drafts) if (await isStillValid(space, draft, now)) stillValid.push(draft);

    const insights = stillValid.map((draft) => sealInsight(space, draft, now));
    const put = [...merged, ...insights];
    const lease = leaseFor(space.id, insights, now);
    const audit = put.length > 0 ? [eventOf(caller, 'consolidation', space.id, idsOf(put), now)] : [];
    return {
      change: { put, index: lease, audit, episodes: owners === undefined ? null : undefined },
      result: {
        lease,
        replaced: stillValid.flatMap(({ replaces }) => replaces),
        merged: merged.filter(
          (record) => record.mergedInto !== null && isFor(record, readerOf(view, caller, now)),
        ).length,
        insights: insights.map((insight) => presentMemory(view, insight)),
      },
    };
  });
  if (!outcome) return NOTHING;
  const { lease, replaced, ...done } = outcome;
  const pending = (await applyLease(services, lease)).filter((index) => isInUse(services, index));
  if (replaced.length > 0)
    await deleteAndIndex(services, caller, {
      space: before.id,
      ids: replaced,
      valueIds: [],
      action: 'consolidation',
    });
  return { ...done, pending };
}

/** Skips the themes of any user whose erasure has begun in the meantime. */
async function draftInsights(
  services: Services,
  space: OpenSpace,
  episodes: readonly Episode[],
): Promise<DraftInsight[]> {
  const records = episodes.map(({ record }) => record);
  const stated = await idsThatStatedFacts(space, records);
  const themes = await themesAmong(episodes.filter(({ record }) => !stated.has(record.id)));
  const drafts: DraftInsight[] = [];
  for (const theme of themes.toSorted((a, b) => b.length - a.length)) {
    if (drafts.length === MOST_INSIGHTS) break;
    const owner = await services.stores.ledger.spaces.get(itemAt(theme, 0).record.owner);
    if (!owner || owner.fenced) continue;
    const draft = await draftInsight(services, space, theme, services.clock());
    if (draft) drafts.push(draft);
  }
  return drafts;
}

/** False if a source or a replaced insight has been deleted or corrected since, or another run was first. */
async function isStillValid(
  space: OpenSpace,
  { episodes, replaces }: DraftInsight,
  now: Instant,
): Promise<boolean> {
  const ids = episodes.map(({ record }) => record.id);
  const live = await unchangedAmong(space, episodes, now);
  const insights = (await space.records.derivedFrom(ids)).filter(
    (record) => record.kind === 'insight' && isLive(record, now),
  );
  return (
    live.length === ids.length &&
    insights.length === replaces.length &&
    insights.every(({ id }) => replaces.includes(id))
  );
}

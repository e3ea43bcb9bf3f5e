import { accessOf, hasRight, personFor } from '../auth/permissions.js';
import type { PersonQuery } from '../contract/common.js';
import type { Inventory } from '../contract/compliance/inventory.js';
import { hasScope, type Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { SPECIAL_CATEGORIES, type SpecialCategory } from '../domain/categories.js';
import { LIMITS } from '../domain/limits.js';
import {
  isFact,
  isLive,
  isMemory,
  MEMORY_KINDS,
  soleReaderOf,
  type LedgerRecord,
} from '../domain/records.js';
import { isSuppressed } from '../forget/suppression.js';
import { distinct, groupBy, idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Space } from '../stores/ledger/port.js';
import { categoriesOf } from '../vault/categories.js';
import { readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { liveValueIds } from '../vault/tokens/live-values.js';
import { keptRecords } from './kept.js';

/** Whether a user is known, and which kinds of personal data are stored. The reply contains no value. */
export async function inventoryOf(
  services: Services,
  caller: Caller,
  person: PersonQuery,
): Promise<Inventory> {
  const { ledger } = services.stores;
  const now = services.clock();
  const user = await personFor(services, caller, person);
  const suppressed = await isSuppressed(services, user);
  const space = await services.spaces.find(user, accessOf(caller));
  const row = space ?? (await ledger.spaces.find(user));
  const restricted = (row && row.restrictedAt !== null) || undefined;
  // An agent must not learn of a hold, or of another agent's private records. The export shows both.
  const isCompliance = hasScope(caller, 'erase') || hasScope(caller, 'pii:export');
  const beyondAgents = row &&
    isCompliance && { held: row.held, records: await countRecords(services, caller, row) };
  if (!space)
    return {
      state: !row ? 'unknown' : row.fenced ? 'being_erased' : 'stored',
      suppressed,
      restricted,
      values: [],
      categories: [],
      teams: [],
      ...beyondAgents,
    };

  const { entries } = space.values;
  const live = new Set(await liveValueIds(ledger, space.id, idsOf(entries), now));
  const tokens = entries.filter(({ id, unlearnt }) => live.has(id) && !unlearnt).map(({ token }) => token);
  // The spellings of one value share its number.
  const values = [...groupBy(tokens, ({ type }) => type)].map(([type, own]) => ({
    type,
    count: distinct(own.map(({ number }) => number)).length,
  }));
  const teams = (await ledger.spaces.teamsOf(space.id)).flatMap(({ team }) =>
    team !== null && hasRight(caller, team, 'read') ? team : [],
  );
  await services.audit.recordRead(eventOf(caller, 'memory.read', space.id, [], now), { reveal: false });
  return {
    state: 'stored',
    suppressed,
    restricted,
    values: values.toSorted((a, b) => (a.type < b.type ? -1 : 1)),
    categories: await countCategories(space, now),
    teams,
    ...beyondAgents,
  };
}

type Counts = NonNullable<Inventory['records']>;

/** Undefined once the user's erasure has made the records unreadable. */
async function countRecords(services: Services, caller: Caller, space: Space): Promise<Counts | undefined> {
  if (space.fenced && !space.held) return undefined;
  const counts = { readable: 0, private: 0, otherTeams: 0, proposed: 0, work: 0, kept: 0 };
  for await (const { view, records } of keptRecords(services, space.id, { reveal: false })) {
    const { agent } = readerOf(view, caller, view.now);
    const groupOf = (record: LedgerRecord): keyof Counts => {
      if (!isLive(record, view.now)) return 'kept';
      if (view.team !== null && !hasRight(caller, view.team, 'read')) return 'otherTeams';
      if ((soleReaderOf(record) ?? agent) !== agent) return 'private';
      if (record.status === 'proposed') return 'proposed';
      return isMemory(record) || isFact(record) || record.kind === 'task' ? 'readable' : 'work';
    };
    for (const record of records) counts[groupOf(record)]++;
  }
  return counts;
}

async function countCategories(space: OpenSpace, now: Instant): Promise<Inventory['categories']> {
  const found: SpecialCategory[] = [];
  const kinds = [...MEMORY_KINDS, 'fact' as const];
  for await (const page of space.records.pages({ kinds, labels: [], liveAt: now, limit: LIMITS.pageSize }))
    found.push(...page.flatMap((record) => categoriesOf(space, record)));
  return SPECIAL_CATEGORIES.map((category) => ({
    category,
    count: found.filter((other) => other === category).length,
  })).filter(({ count }) => count > 0);
}

import { eventOf } from '../audit/events.js';
import { hasRight, userFor } from '../auth/permissions.js';
import type { UserQuery } from '../contract/common.js';
import type { Inventory } from '../contract/inventory.js';
import type { Caller } from '../domain/access.js';
import { distinct, groupBy, idsOf } from '../domain/lists.js';
import { isSuppressed } from '../forget/suppression.js';
import type { MemoryParts } from './parts.js';
import { liveValueIds } from './storage-masking.js';

/** Whether a user is known, and which kinds of personal data are held. It shows no value. */
export async function inventoryOf(
  parts: MemoryParts,
  caller: Caller,
  { userId }: UserQuery,
): Promise<Inventory> {
  const { ledger } = parts.stores;
  const now = parts.clock();
  const user = await userFor(parts.tenants, caller, userId);
  const suppressed = await isSuppressed(parts, user);
  const space = await parts.spaces.find(user);
  if (!space)
    return {
      state: (await ledger.spaces.find(user)) ? 'being_erased' : 'unknown',
      suppressed,
      values: [],
      teams: [],
    };

  const { entries } = space.values;
  const live = new Set(await liveValueIds(ledger, space.id, idsOf(entries), now));
  const tokens = entries.filter(({ id }) => live.has(id)).map(({ token }) => token);
  // The spellings of one value share its number.
  const values = [...groupBy(tokens, ({ type }) => type)].map(([type, own]) => ({
    type,
    count: distinct(own.map(({ number }) => number)).length,
  }));
  const teams = (await ledger.spaces.teamsOf(space.id)).flatMap(({ team }) =>
    team !== null && hasRight(caller, team, 'read') ? team : [],
  );
  await parts.audit.recordRead(eventOf(caller, 'memory.read', space.id, [], now), { reveal: false });
  return {
    state: 'stored',
    suppressed,
    values: values.toSorted((a, b) => (a.type < b.type ? -1 : 1)),
    teams,
  };
}

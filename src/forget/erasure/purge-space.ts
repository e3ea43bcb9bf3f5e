/** Purges a whole space for an erasure: first its key, and then its data in each store. */
import type { SpaceId } from '../../domain/brands.js';
import { TOMBSTONE_LIFETIME } from '../../domain/retention.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { flushJournal } from '../../stores/journaling.js';
import type { Erasure } from '../../stores/ledger/port.js';
import type { Stores } from '../../stores/stores.js';
import { uncache, unindex, vectorIdsOf } from '../purge.js';
import { countIn, ownedIn, type DataLocation } from './counts.js';
import type { Counts } from './receipts.js';

/**
 * Destroys a fenced space's key, unless a hold came first. Returns `gone` once the key's bytes have left the
 * key store, and `lingering` until then.
 */
export async function destroyKey(
  { stores, spaces, clock }: Services,
  tenant: string,
  space: SpaceId,
  { isJournaled = false } = {},
): Promise<'held' | 'lingering' | 'gone'> {
  const name = { kind: 'space', id: space } as const;
  if (!(await stores.ledger.spaces.commitToErasure(space, { despiteHolds: isJournaled }))) return 'held';
  // Journaled, so that after a restore a later hold cannot keep a key that was already destroyed.
  if (!isJournaled && (await stores.keys.get(name))) {
    // The erasure's own entry must come first, even if the process that began the erasure has died.
    await flushJournal(stores);
    await stores.keys.journal.append({ kind: 'destruction', tenant, space, at: clock() });
  }
  return (await spaces.destroyKey(space)) && (await stores.keys.get(name)) === null ? 'gone' : 'lingering';
}

/**
 * Removes a space from every store. The space must be committed to erasure. Each store counts the space's
 * items before and after. Returns null while anything remains.
 */
export async function purgeSpace(
  { stores, clock }: Services,
  erasure: Erasure,
  space: SpaceId,
): Promise<Counts | null> {
  const { ledger, graph, vector } = stores;

  /** The first count is saved, so that a resumed erasure reports the same number. */
  async function found(location: DataLocation): Promise<number> {
    const count = await countIn(stores, location, space);
    return (await ledger.erasures.noteFound(erasure.id, location, count))[location] ?? count;
  }

  async function empty(location: DataLocation, remove: () => Promise<void>): Promise<Counts[DataLocation]> {
    const before = await found(location);
    await remove();
    return difference(before, await countIn(stores, location, space));
  }

  const emptying = [
    empty('graph', () => graph.removeSpace(space)),
    empty('vector', async () => vector.remove(space, await ledger.erasures.vectorIds(space))),
    empty('cache', () => uncache(stores, space)),
    empty('teams', () => purgeFromTeams(stores, space, clock())),
  ] as const;
  // One store that is down does not keep the others from being emptied.
  await Promise.allSettled(emptying);
  const indexes = await Promise.all(emptying);
  // The ledger is purged last, because it has the ids that are needed to empty the indexes.
  if (indexes.some(({ remaining }) => remaining > 0)) return null;

  const [records, values] = [await found('ledger'), await found('vault')];
  await ledger.erasures.purge(space, clock() + TOMBSTONE_LIFETIME);
  await ledger.scrub();
  const left = await ledger.erasures.count(space);
  if (left.records + left.links + left.values > 0) return null;
  return {
    ledger: difference(records, left.records + left.links),
    vault: difference(values, left.values),
    graph: indexes[0],
    vector: indexes[1],
    cache: indexes[2],
    teams: indexes[3],
  };
}

/**
 * Removes the teams' records about a user who is committed to erasure. The ledger's rows stay until a count
 * shows that their vectors are gone.
 */
async function purgeFromTeams(stores: Stores, owner: SpaceId, now: Instant): Promise<void> {
  const { ledger, vector } = stores;
  for (const team of await ledger.spaces.teamsOf(owner)) {
    const records = await ownedIn(ledger, team.id, owner);
    await unindex(stores, team.id, records);
    if ((await vector.count(team.id, vectorIdsOf(records))) === 0)
      await ledger.erasures.purgeOwned(team.id, owner, now + TOMBSTONE_LIFETIME);
  }
}

function difference(before: number, remaining: number): Counts[DataLocation] {
  return { deleted: before - remaining, remaining };
}

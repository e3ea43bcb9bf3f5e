/**
 * Keeps the people index up to date. A write does nothing for it but raise its vault's version. So the same walk
 * also indexes the data of an earlier release, and resumes wherever it was interrupted.
 */
import type { KnownValue } from '../../detect/known-values/entry.js';
import type { SpaceId } from '../../domain/brands.js';
import { pagesOf } from '../../domain/paging.js';
import { codeOf } from '../../platform/errors.js';
import { KeyedLock } from '../../platform/keyed-lock.js';
import { distinct } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import type { Progress } from '../../platform/progress.js';
import type { Services } from '../../services.js';
import type { SpaceBuckets } from '../../stores/keys/port.js';
import type { Space } from '../../stores/ledger/port.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { userIdOf } from '../../vault/user-ids.js';
import { termOfUserId, termsOfValue } from './terms.js';

/** The spaces that the index does not cover. */
export interface Unindexed {
  count: number;
  /** Those among them that cannot be indexed, because their key is missing. */
  unreadable: SpaceId[];
}

const PAGE = 100;

const indexing = new KeyedLock();

/** Indexes every tenant's changed spaces. Returns how many remain. */
export async function updatePeopleIndex(
  services: Services,
  { stopping, progress }: { stopping?: AbortSignal; progress?: Progress } = {},
): Promise<number> {
  let remaining = 0;
  for (const [tenant, total] of await services.stores.ledger.spaces.countUnindexed()) {
    const { count } = await indexTenant(services, tenant, (done) => {
      progress?.('indexing people', Math.min(done, total), total);
      return !stopping?.aborted;
    });
    remaining += count;
  }
  return remaining;
}

/**
 * Indexes a tenant's changed spaces, a page at a time, while `shouldContinue` allows. Returns what remains.
 * Spaces that change during the walk may be missed, but are not counted: they changed after the caller asked.
 */
export async function indexTenant(
  services: Services,
  tenant: string,
  shouldContinue: (done: number) => boolean,
): Promise<Unindexed> {
  const { ledger, keys } = services.stores;
  const unreadable: SpaceId[] = [];
  let done = 0;
  // The lock is taken for each page, so that a search waits for one page of the background's walk at most.
  const pages = pagesOf<Space>((last) =>
    indexing.run(`${keys.location} ${tenant}`, async () => {
      const page = await ledger.spaces.unindexed(tenant, last?.id ?? '', PAGE);
      unreadable.push(...(await indexSpaces(services, page)));
      return page;
    }),
  );
  for await (const page of pages) {
    const goesOn = shouldContinue((done += page.length));
    if (page.length < PAGE) break;
    if (!goesOn) return { count: (await ledger.spaces.countUnindexed(tenant)).get(tenant) ?? 0, unreadable };
  }
  return { count: unreadable.length, unreadable };
}

/** Says why a search is incomplete, and what mends that. */
export function describeUnindexed({ count, unreadable }: Unindexed): string {
  if (count > unreadable.length)
    return `Users and teams that are not in the people index yet: ${count}. Try again later, or run "memveil people index".`;
  return `Users and teams whose key is missing: ${count}, such as the ref ${unreadable[0]}. Restore the key store from its newest backup, or erase those users.`;
}

/** Returns the spaces whose key is missing. They stay unindexed. */
async function indexSpaces(services: Services, spaces: readonly Space[]): Promise<SpaceId[]> {
  const indexed: SpaceBuckets[] = [];
  const unreadable: SpaceId[] = [];
  for (const { id } of spaces) {
    try {
      const space = await services.spaces.forExport(id);
      if (space) indexed.push(await bucketsOf(services, space));
    } catch (error) {
      if (codeOf(error) !== 'unreadable') throw error;
      unreadable.push(id);
    }
  }
  if (indexed.length > 0) {
    await services.stores.keys.people.put(indexed);
    await services.stores.ledger.spaces.markIndexed(indexed);
  }
  return unreadable;
}

async function bucketsOf({ tenants }: Services, space: OpenSpace): Promise<SpaceBuckets> {
  const { id, tenant, vaultVersion: version } = space;
  const [cipher, userId] = [await tenants.cipher(tenant), userIdOf(space)];
  const buckets = await mapWithPauses(valuesOf(space), (value) =>
    termsOfValue(value).map((term) => cipher.bucket(term)),
  );
  const own = userId === null ? [] : [cipher.bucket(termOfUserId(userId))];
  return { tenant, space: id, version, buckets: distinct([...own, ...buckets.flat()]) };
}

/** Also the unlearnt values: a value that was declared harmless is still stored. */
export function valuesOf({ values }: OpenSpace): KnownValue[] {
  return values.entries.filter((entry): entry is KnownValue => entry.spelling !== null);
}

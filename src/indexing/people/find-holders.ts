import type { KnownValue } from '../../detect/known-values/entry.js';
import type { SpaceId } from '../../domain/brands.js';
import { formatToken } from '../../domain/tokens.js';
import { distinct, groupBy, idsOf } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';
import { SECOND } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { liveValueIds } from '../../vault/tokens/live-values.js';
import { userIdOf } from '../../vault/user-ids.js';
import { likenessOf, termOfUserId, wantedBy, type Wanted } from './terms.js';
import { describeUnindexed, indexTenant, valuesOf } from './update-index.js';

/** `exact` is the value itself, in some spelling. `partial` may be the same person's, or another's. */
type Match = 'exact' | 'partial';

/** A space whose user has the value as their id, or whose vault has the value. */
export interface Holder {
  space: OpenSpace;
  /** Null where the id is not known. */
  userId: string | null;
  isUserId: boolean;
  /** The stored spellings that match, with the other spellings of the same values. */
  values: Record<Match, KnownValue[]>;
}

export interface Search {
  /** Why some spaces could not be searched. Null if the search is complete. */
  gap: string | null;
  /** In order of space. */
  holders: AsyncIterable<Holder>;
}

interface SearchOptions {
  /** Skips the spaces up to this one. */
  after?: string | undefined;
  /** Also finds a value whose records have expired. The sweeper may yet quote such a record in a summary. */
  evenLapsed?: boolean;
}

/** How long a search spends on spaces that the index has not seen yet. */
const LONGEST_CATCH_UP = 3 * SECOND;

/** The index only proposes spaces. Each is confirmed under its own key. */
export async function findHolders(
  services: Services,
  tenant: string,
  value: string,
  { after = '', evenLapsed = false }: SearchOptions = {},
): Promise<Search> {
  const deadline = performance.now() + LONGEST_CATCH_UP;
  const unindexed = await indexTenant(services, tenant, () => performance.now() < deadline);

  const [wanted, cipher] = [wantedBy(value), await services.tenants.cipher(tenant)];
  const groups = [
    ...[...wanted.same, ...wanted.shorter, wanted.userId].map((term) => [term]),
    ...wanted.longer,
  ];
  const proposed = await services.stores.keys.people.spacesIn(
    tenant,
    groups.map((terms) => terms.map((term) => cipher.bucket(term))),
  );
  const ids = await spacesWithId(services, tenant, value);

  async function* holders(): AsyncIterable<Holder> {
    for (const id of distinct([...ids.keys(), ...proposed]).toSorted()) {
      const space = id > after ? await services.spaces.forExport(id) : null;
      const holder = space && (await confirmed(services, space, { ...wanted, evenLapsed }, ids.get(id)));
      if (holder) yield holder;
    }
  }
  return { gap: unindexed.count > 0 ? describeUnindexed(unindexed) : null, holders: holders() };
}

/** Finds users by the keyed hash of their id, which works even where the id itself is not stored. */
async function spacesWithId(
  { stores, tenants }: Services,
  tenant: string,
  value: string,
): Promise<Map<SpaceId, string>> {
  const found = new Map<SpaceId, string>();
  const trimmed = value.trim();
  for (const userId of distinct([value, trimmed, trimmed.toLowerCase(), trimmed.toUpperCase()])) {
    const space = await stores.ledger.spaces.find(await tenants.user(tenant, userId));
    if (space) found.set(space.id, userId);
  }
  return found;
}

async function confirmed(
  services: Services,
  space: OpenSpace,
  wanted: Wanted & SearchOptions,
  provenId: string | undefined,
): Promise<Holder | null> {
  const userId = provenId ?? userIdOf(space);
  const isUserId = provenId !== undefined || (userId !== null && termOfUserId(userId) === wanted.userId);
  const values = await matchesIn(services, space, wanted);
  return isUserId || values.exact.length + values.partial.length > 0
    ? { space, userId, isUserId, values }
    : null;
}

async function matchesIn(
  { stores, clock }: Services,
  space: OpenSpace,
  wanted: Wanted & SearchOptions,
): Promise<Holder['values']> {
  const found: Holder['values'] = { exact: [], partial: [] };
  const valueOf = ({ token }: KnownValue): string => formatToken({ ...token, variant: 0 });
  for (const spellings of groupBy(valuesOf(space), valueOf).values()) {
    await pause();
    const match = matchOf(wanted, spellings);
    if (match) found[match].push(...spellings);
  }
  // A hold or a restriction also keeps the values that are no longer live.
  if (wanted.evenLapsed || space.held || space.restrictedAt !== null) return found;
  const live = await liveValueIds(
    stores.ledger,
    space.id,
    idsOf([...found.exact, ...found.partial]),
    clock(),
  );
  const isLive = ({ id }: KnownValue): boolean => live.includes(id);
  return { exact: found.exact.filter(isLive), partial: found.partial.filter(isLive) };
}

/** Compares the wanted value with all the spellings that a vault takes for one value. */
function matchOf(wanted: Wanted, spellings: readonly KnownValue[]): Match | null {
  const likenesses = spellings.map((spelling) => likenessOf(wanted, spelling));
  // A vault takes "Anna" for a spelling of "Anna Keller". That does not make one word her whole name.
  const isOneWord = wanted.longer.some((words) => words.length === 1);
  if (likenesses.includes('similar') && isOneWord) return 'partial';
  if (likenesses.includes('same')) return 'exact';
  // A bare "Keller" is no sign of Greta Keller where the vault knows it as Anna Keller.
  return likenesses.includes('similar') || !likenesses.includes(null) ? 'partial' : null;
}

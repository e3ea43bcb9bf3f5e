import { requireUnbound } from '../auth/permissions.js';
import type { FoundPerson, SearchReply, SearchRequest } from '../contract/compliance/people.js';
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { Stored } from '../domain/records.js';
import { findHolders, type Holder } from '../indexing/people/find-holders.js';
import { distinct, idsOf } from '../platform/lists.js';
import { pause } from '../platform/pause.js';
import type { Services } from '../services.js';
import { isKept } from './kept.js';
import { standingOf } from './list-people.js';
import { Ownership } from './ownership.js';

/** The likeliest owner of the value comes first. */
const RELATIONS: readonly FoundPerson['relation'][] = ['user_id', 'own', 'unknown', 'someone_else'];

/** How many of a user's latest messages are read to see whether anybody else speaks there. */
const RECENT_MESSAGES = 50;

/** Finds the users whose id is a value, and the users and teams whose memory has it. */
export async function searchPeople(
  services: Services,
  caller: Caller,
  { value, limit, cursor }: SearchRequest,
): Promise<SearchReply> {
  requireUnbound(caller, 'search for people');
  const { gap, holders } = await findHolders(services, caller.tenant, value, { after: cursor });
  const found: Holder[] = [];
  for await (const holder of holders) if (found.push(holder) > limit) break;
  const page = found.slice(0, limit);

  const [items, teams] = [new Array<FoundPerson>(), new Array<SearchReply['teams'][number]>()];
  for (const holder of page) {
    const { team } = holder.space;
    const records = await recordsWith(services, holder);
    if (team === null) items.push(await personOf(services, holder, records));
    else teams.push({ team, ...findingOf(holder, records.length) });
  }
  await services.audit.flush([
    eventOf(caller, 'person.search', null, idsOf(page.map(({ space }) => space)), services.clock()),
  ]);
  return {
    notice: noticeOf(gap, items, page.length > 0 || cursor !== undefined),
    complete: gap === null,
    items: items.toSorted(
      (a, b) => RELATIONS.indexOf(a.relation) - RELATIONS.indexOf(b.relation) || b.records - a.records,
    ),
    teams,
    nextCursor: found.length > limit ? (page.at(-1)?.space.id ?? null) : null,
  };
}

function noticeOf(gap: string | null, people: readonly FoundPerson[], hasFound: boolean): string | undefined {
  if (gap !== null) return `This search is incomplete. ${gap}`;
  if (people.filter(({ relation }) => relation === 'own').length > 1)
    return 'Several users gave this value as their own. They may be one person or several, so check their other details.';
  return hasFound
    ? undefined
    : "Nobody has this id, and no vault has this value. Try the person's other details.";
}

/** The kept records that use the value's tokens. */
async function recordsWith({ stores, clock }: Services, { space, values }: Holder): Promise<Stored[]> {
  const using = await stores.ledger.records.using(space.id, idsOf([...values.exact, ...values.partial]));
  return using.filter((record) => isKept(space, record, clock()));
}

function findingOf(
  { isUserId, values }: Holder,
  records: number,
): Pick<FoundPerson, 'records' | 'match' | 'types'> {
  return {
    records,
    match: isUserId || values.exact.length > 0 ? 'exact' : 'partial',
    types: distinct([...values.exact, ...values.partial].map(({ token }) => token.type)),
  };
}

async function personOf(
  services: Services,
  holder: Holder,
  records: readonly Stored[],
): Promise<FoundPerson> {
  const [{ ledger }, { space, userId, isUserId }] = [services.stores, holder];
  const all = isUserId
    ? [...(await ledger.records.countByKind(space.id, services.clock())).values()]
    : [records.length];
  return {
    userId,
    ref: space.id,
    relation: isUserId ? 'user_id' : await relationOf(services, holder, records),
    ...findingOf(
      holder,
      all.reduce((a, b) => a + b, 0),
    ),
    ...standingOf(space),
    teams: (await ledger.spaces.teamsOf(space.id)).flatMap(({ team }) => team ?? []),
  };
}

async function relationOf(
  { clock }: Services,
  { space, values }: Holder,
  records: readonly Stored[],
): Promise<FoundPerson['relation']> {
  const query = {
    kinds: ['message' as const],
    labels: [],
    liveAt: clock(),
    newestFirst: true,
    limit: RECENT_MESSAGES,
  };
  const ownership = new Ownership(space);
  for (const record of [...records, ...(await space.records.list(query))]) {
    await pause();
    ownership.read(record);
  }
  const relations = [...values.exact, ...values.partial].map((value) => ownership.relationOf(value));
  return RELATIONS.find((relation) => relations.some((other) => other === relation)) ?? 'unknown';
}

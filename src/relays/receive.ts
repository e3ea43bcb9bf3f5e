import { narrowedTo, placeFor } from '../auth/permissions.js';
import type { Page, PersonQuery } from '../contract/common.js';
import type { ListRelaysQuery, Relay, RelayHeader, RelayQuery } from '../contract/relays.js';
import type { Caller } from '../domain/access.js';
import { holdsAt } from '../domain/facts.js';
import { isFact, isVisible, ofKind, type WorkRecord } from '../domain/records.js';
import type { WorkBodies } from '../domain/work.js';
import { itemAt } from '../platform/lists.js';
import { presentMemoriesAndFacts } from '../records/kinds.js';
import { presentDigest } from '../records/kinds/digest.js';
import { presentRelay, relayHeader } from '../records/kinds/relay.js';
import { presentTask } from '../records/kinds/task.js';
import { findRecord, listPage, notFound, pageWhere } from '../records/read.js';
import { amend } from '../records/write.js';
import { packContext } from '../router/context/pack.js';
import type { Services } from '../services.js';
import { openWork, sealWork } from '../vault/bodies.js';
import { userIdOf } from '../vault/user-ids.js';

const CONTEXT_TOKENS = 4000;

/** Lists headers, newest first. A sender never sees more of a relay than its header. */
export function listRelays(
  services: Services,
  caller: Caller,
  query: ListRelaysQuery,
): Promise<Page<RelayHeader>> {
  const { box } = query;
  const isInBox = ({ from, to, acknowledgedAt }: WorkBodies['relay']): boolean =>
    (box === 'sent' ? from : to) === caller.agent && (box !== 'waiting' || acknowledgedAt === null);
  return listPage(services, caller, query, {
    action: 'relay.read',
    find: ({ view }, page) => pageWhere(view, page, 'relay', isInBox),
    present: (view, rows) => rows.map((record) => relayHeader(view, record)),
  });
}

/** Looks up the relay's references as they are now, and as the addressee may see them. */
export async function readRelay(
  services: Services,
  caller: Caller,
  id: string,
  { reveal, ...person }: RelayQuery,
): Promise<Relay> {
  const target = { id, what: 'relay', is: ofKind('relay') };
  const { read, record } = await findRecord<WorkRecord<'relay'>>(
    services,
    await narrowedTo(services, caller, person),
    { reveal },
    target,
  );
  const { view, reader } = read;
  if (openWork(view, record).to !== caller.agent) throw notFound('relay');

  const { ids, ...relay } = presentRelay(view, record);
  const records = (await view.records.get(ids))
    .filter((found) => isVisible(found, reader) && (!isFact(found) || holdsAt(found.edge, view.now)))
    .toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  await read.audit('relay.read', [record, ...records]);

  const { memories: turns, facts } = await presentMemoriesAndFacts(view, records);
  const tasks = records.filter(ofKind('task')).map((task) => presentTask(view, task));
  const digest = records.find(ofKind('digest'));
  const summary = (digest && presentDigest(view, digest)) || null;
  const { context } = await packContext(
    {
      facts,
      session: turns,
      sessionSummary: summary ?? undefined,
      degraded: [],
      handOver: { ...relay, tasks },
    },
    { maxTokens: CONTEXT_TOKENS, timeZone: 'UTC' },
  );
  const userId = person.ref === undefined ? undefined : userIdOf(view);
  return { userId, ...relay, summary, turns, facts, tasks, gone: ids.length - records.length, context };
}

/** An acknowledged relay stays readable until it expires. */
export async function acknowledgeRelay(
  services: Services,
  caller: Caller,
  id: string,
  person: PersonQuery,
): Promise<RelayHeader> {
  const { view, shown } = await amend<WorkRecord<'relay'>>(services, caller, {
    place: await placeFor(services.tenants, await narrowedTo(services, caller, person), {}, 'read'),
    id,
    what: 'relay',
    is: ofKind('relay'),
    action: 'relay.acknowledge',
    async draft(space, record, now) {
      const body = openWork(space, record);
      if (body.to !== caller.agent) throw notFound('relay');
      if (body.acknowledgedAt !== null) return { put: [], shown: [record] };
      const relay = sealWork<'relay'>(space, record, { ...body, acknowledgedAt: now });
      return { put: [relay], shown: [relay] };
    },
  });
  return relayHeader(view, itemAt(shown.filter(ofKind('relay')), 0));
}

import { idempotencyOf } from '../auth/idempotency.js';
import { placeFor, requireLayer } from '../auth/permissions.js';
import type { RelayHeader, RelayRequest } from '../contract/relays.js';
import type { Caller, Place } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import { isFact, isVisible, ofKind, type Reader, type Stored } from '../domain/records.js';
import { invalidField } from '../platform/errors.js';
import { distinct, idsOf, itemAt } from '../platform/lists.js';
import { SECOND } from '../platform/time.js';
import { relayHeader } from '../records/kinds/relay.js';
import { newRecord } from '../records/new-record.js';
import { notFound, pageWhere, sessionIn } from '../records/read.js';
import { maskForRecords } from '../records/storage-masking.js';
import { write } from '../records/write.js';
import { readQuery } from '../router/query.js';
import type { HistoryHit } from '../router/search/history.js';
import { searchSpaces } from '../router/search/search-spaces.js';
import type { Services } from '../services.js';
import { readWindow, shownIn, WINDOW_SIZE } from '../sessions/window.js';
import { sealWork } from '../vault/bodies.js';
import { readableBy, readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { webhooksFor } from '../webhooks/endpoints.js';

const MOST_FACTS = 20;
const MOST_TASKS = 20;

/**
 * Hands a session over to another agent. A relay refers to records by id, so a record that is forgotten later
 * leaves the relay too.
 */
export async function sendRelay(
  services: Services,
  caller: Caller,
  request: RelayRequest,
  idempotencyKey?: string,
): Promise<RelayHeader> {
  const { userId, to, sessionId, topic, note, ttlSeconds } = request;
  if (note !== undefined) requireLayer(caller, 'messages');
  const place = await placeFor(services.tenants, caller, { userId }, 'write');
  const idempotency = await idempotencyOf(services, caller, idempotencyKey, {
    operation: 'relay',
    body: request,
  });
  const session = await sessionIn(services, place, sessionId);
  const ids = (await idempotency.earlierIds()) ? [] : await gather(services, caller, place, session, request);

  const { view, shown } = await write(services, caller, {
    place,
    session,
    action: 'relay.send',
    idempotency,
    async draft(space, now) {
      const fields = [topic, note].map((text) => ({ text: text ?? '' }));
      const masking = await maskForRecords(services, space, fields, userId);
      const texts = fields.map((field) => masking.of(field).text);
      const [maskedTopic = null, maskedNote = null] = texts.map((text) => (text === '' ? null : text));
      const record = {
        ...newRecord(space, { kind: 'relay', agent: caller.agent, session, now }),
        retention: 'transient' as const,
        expiresAt: now + ttlSeconds * SECOND,
        explicitExpiry: true,
        valueIds: masking.valueIds(texts),
      };
      const body = {
        from: caller.agent,
        to,
        sessionId,
        topic: maskedTopic,
        note: maskedNote,
        ids,
        acknowledgedAt: null,
      };
      const relay = sealWork(space, record, body);
      const data = { id: relay.id, tenant: space.tenant, ref: space.id, from: caller.agent, to };
      const webhooks = webhooksFor(services.webhooks, { type: 'relay.sent', at: now, data });
      return { masking, put: [relay], shown: [relay], also: { webhooks } };
    },
  });
  return relayHeader(view, itemAt(shown.filter(ofKind('relay')), 0));
}

/** The ids of the turns, facts and tasks to hand over. The sender's private records are left out. */
async function gather(
  services: Services,
  caller: Caller,
  place: Place,
  session: Blind | null,
  request: RelayRequest,
): Promise<string[]> {
  const space = await services.spaces.at(place);
  const window = space && session && (await readWindow(services, { space, session, agent: caller.agent }));
  if (!window) throw notFound('session');
  const reader = readerOf(space, caller, services.clock());
  const tasks = await tasksFor(space, reader, session, request.tasks);
  if (window.messages.length + tasks.length === 0) throw notFound('session');

  const { topic, sessionId } = request;
  const shared = (items: readonly { id: string; private?: boolean | undefined }[]): string[] =>
    idsOf(items.filter((item) => !item.private));
  if (topic === undefined) {
    const facts = await space.records.list({
      ...readableBy(reader),
      kinds: ['fact'],
      validAt: reader.now,
      newestFirst: true,
      limit: MOST_FACTS,
    });
    return shared([...shownIn(window), ...facts.toReversed(), ...tasks]);
  }

  const scope = { place, policy: space.policy, own: space, team: null, restricted: false };
  const query = await readQuery(services, scope, { query: topic, timeZone: 'UTC' });
  const options = { topK: WINDOW_SIZE, maxTokens: 0 };
  const [history, graph] = [
    await searchSpaces(
      services,
      caller,
      scope,
      { intent: 'historical_context', query },
      { ...options, filter: { sessionId } },
    ),
    await searchSpaces(services, caller, scope, { intent: 'factual_recall', query }, options),
  ];
  // The search also returns the turns around a match, which may have nothing to do with the topic.
  const matchOf = (found: HistoryHit): number => found.signals().keyword + found.signals().vector;
  const best = Math.max(...history.memories.map(matchOf));
  const turns = history.memories
    .filter((found) => matchOf(found) >= best / 2)
    .map(({ record }) => record)
    .toSorted((a, b) => a.seq - b.seq);
  const stated = (await space.records.derivedFrom(idsOf(turns))).filter(isFact);
  return distinct(shared([...turns, ...graph.facts.map(({ record }) => record), ...stated, ...tasks]));
}

async function tasksFor(
  space: OpenSpace,
  reader: Reader,
  session: Blind,
  named: readonly string[] | undefined,
): Promise<Stored[]> {
  if (named === undefined)
    return (
      await pageWhere(
        space,
        { ...readableBy(reader), session, limit: MOST_TASKS },
        'task',
        ({ status }) => status === 'open',
      )
    ).rows;
  const tasks = (await space.records.get(named)).filter(
    (record) => record.kind === 'task' && isVisible(record, reader),
  );
  const unknown = named.findIndex((id) => !idsOf(tasks).includes(id));
  if (unknown >= 0) throw invalidField(`tasks[${unknown}]`, 'names no task of this user');
  return tasks;
}

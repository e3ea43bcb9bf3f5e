import { placeFor, requireLayer } from '../auth/permissions.js';
import type { Page, UserQuery } from '../contract/common.js';
import type { ListedSession, ListSessionsQuery, Session, SessionQuery } from '../contract/sessions.js';
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { EMPTY_PAGE, readCursor, takePage } from '../domain/paging.js';
import { isMemory, ofKind, SESSION_KINDS } from '../domain/records.js';
import { idsOf } from '../platform/lists.js';
import { toIso, type Instant } from '../platform/time.js';
import { presentDigest } from '../records/kinds/digest.js';
import { beginRead, notFound, sessionIn } from '../records/read.js';
import { summaryFor } from '../records/write-only.js';
import type { Services } from '../services.js';
import { openMemory } from '../vault/bodies.js';
import { updatedDigest } from './digest.js';
import { readWindow, shownIn } from './window.js';

/** The most recently written session comes first. */
export async function listSessions(
  services: Services,
  caller: Caller,
  query: ListSessionsQuery,
): Promise<Page<ListedSession>> {
  const read = await beginRead(services, caller, query);
  if (!read) return EMPTY_PAGE;
  const { view, reader } = read;
  const page = { cursor: readCursor(query.cursor), limit: query.limit + 1 };
  const { rows, nextCursor } = takePage(
    await services.stores.ledger.sessions.list(view.id, reader, page),
    query.limit,
  );

  const items: ListedSession[] = [];
  for (const { session, messages, firstAt, lastAt, endedAt } of rows) {
    // The caller's session id is stored only inside the session's messages.
    const [message] = await view.records.list({ ...read.query, kinds: SESSION_KINDS, session, limit: 1 });
    const id = message && isMemory(message) ? openMemory(view, message).sessionId : null;
    if (id !== null)
      items.push({
        ...stateOf(id, endedAt),
        messageCount: messages,
        firstAt: toIso(firstAt),
        lastAt: toIso(lastAt),
      });
  }
  await read.audit('session.read', []);
  return { items, nextCursor };
}

export async function getSession(
  services: Services,
  caller: Caller,
  id: string,
  query: SessionQuery,
): Promise<Session> {
  const read = await beginRead(services, caller, query);
  const session = read && (await sessionIn(services, read.place, id));
  const window =
    session && (await readWindow(services, { space: read.view, session, agent: caller.agent }, read.view));
  if (!window || window.messages.length === 0) throw notFound('session');
  await read.audit('session.read', shownIn(window));
  return { ...stateOf(id, window.endedAt), summary: window.summary?.text || null, messages: window.messages };
}

/** Takes a session out of working memory, and completes its digest. A new message reopens it. */
export async function endSession(
  services: Services,
  caller: Caller,
  id: string,
  { userId }: UserQuery,
): Promise<Omit<Session, 'messages'>> {
  requireLayer(caller, 'messages');
  const place = await placeFor(services.tenants, caller, { userId }, 'write');
  const session = await sessionIn(services, place, id);
  const ended =
    session &&
    (await services.spaces.changeAt(place, async (space) => {
      const { messages, summary, endedAt } = await readWindow(services, {
        space,
        session,
        agent: caller.agent,
      });
      if (messages.length === 0) return { change: null, result: null };
      const now = services.clock();
      const put = await updatedDigest(space, session, now);
      const digest = put.findLast(ofKind('digest'));
      const text = digest ? presentDigest({ ...space, reveal: false, now }, digest) : summary?.text;
      const audit = [eventOf(caller, 'session.end', space.id, idsOf(put), now)];
      return {
        change: { put, session, sessionEndedAt: endedAt ?? now, audit },
        result: { ...stateOf(id, endedAt ?? now), summary: summaryFor(caller, text) },
      };
    }));
  if (!ended) throw notFound('session');
  return ended;
}

function stateOf(id: string, endedAt: Instant | null): Pick<Session, 'id' | 'status' | 'endedAt'> {
  return { id, status: endedAt === null ? 'open' : 'ended', endedAt: toIso(endedAt) };
}

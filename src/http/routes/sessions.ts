import { pageOf, UserQuery } from '../../contract/common.js';
import {
  ListedSession,
  ListSessionsQuery,
  Session,
  SessionParams,
  SessionQuery,
} from '../../contract/sessions.js';
import type { Services } from '../../services.js';
import { endSession, getSession, listSessions } from '../../sessions/sessions.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function sessionRoutes(api: Api, services: Services): void {
  route(api, 'GET /sessions', 'memory:read', {
    summary: "List a user's sessions",
    querystring: ListSessionsQuery,
    reply: [200, pageOf(ListedSession)],
    handle: ({ caller, query }) => listSessions(services, caller, query),
  });

  route(api, 'GET /sessions/:id', 'memory:read', {
    summary: "Read a session's last messages and its summary",
    params: SessionParams,
    querystring: SessionQuery,
    reply: [200, Session],
    handle: ({ caller, id, query }) => getSession(services, caller, id, query),
  });

  route(api, 'POST /sessions/:id/end', 'memory:write', {
    summary: 'End a session',
    params: SessionParams,
    body: UserQuery,
    reply: [200, Session.omit({ messages: true })],
    handle: ({ caller, id, body }) => endSession(services, caller, id, body),
  });
}

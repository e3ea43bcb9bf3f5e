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
import { withUser } from '../input.js';

export function sessionRoutes(api: Api, services: Services): void {
  api.get('/sessions', {
    config: { scope: 'memory:read' },
    schema: {
      summary: "List a user's sessions",
      querystring: ListSessionsQuery,
      response: { 200: pageOf(ListedSession) },
    },
    handler: (request) => listSessions(services, request.caller, withUser(request)),
  });

  api.get('/sessions/:id', {
    config: { scope: 'memory:read' },
    schema: {
      summary: "Read a session's last messages and its summary",
      params: SessionParams,
      querystring: SessionQuery,
      response: { 200: Session },
    },
    handler: (request) => getSession(services, request.caller, request.params.id, withUser(request)),
  });

  api.post('/sessions/:id/end', {
    config: { scope: 'memory:write' },
    schema: {
      summary: 'End a session',
      params: SessionParams,
      body: UserQuery,
      response: { 200: Session.omit({ messages: true }) },
    },
    handler: ({ caller, params, body }) => endSession(services, caller, params.id, body),
  });
}

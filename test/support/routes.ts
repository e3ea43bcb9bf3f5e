/** A request that succeeds for each route, in an order in which they all can. `world` comes from `fillLayers`. */
export interface Row {
  route: string;
  /** Stands for `{id}`. */
  id?: string;
  /** The body of a POST or a PATCH, and otherwise the query. */
  input?: Record<string, unknown>;
  /** Only the root key may. */
  root?: boolean;
}

export function everyRoute(
  { userId, sessionId, team, said, traceId, ids },
  made: { key: string; hold: string; erasure: string; deletion: string; suppression: string },
): Row[] {
  const [user, both] = [{ userId }, { userId, team }];
  const row = (route: string, input?: Row['input'], id?: string): Row => ({ route, input, id });
  /** In the user's memory, and again in the team's. */
  const twice = (route: string, input: object, [own, shared]: string[] = []) => [
    row(route, { ...user, ...input }, own),
    row(route, { ...both, ...input }, shared),
  ];
  const tasks = [ids.task, ids.teamTask];

  return [
    ...['/healthz', '/readyz', '/openapi.json', '/.well-known/jwks.json'].map((path) => row(`GET ${path}`)),
    ...[
      '/me',
      '/status',
      '/overview',
      '/predicates',
      '/teams',
      '/keys',
      '/audit/checkpoint',
      '/audit/verification',
      '/erasures',
      '/people',
      '/requests',
      '/requests/summary',
      '/suppressions',
    ].map((path) => row(`GET ${path}`)),
    ...['/inventory', '/sessions', '/relays', '/audit', '/audit/export', '/export', '/holds'].map((path) =>
      row(`GET ${path}`, user),
    ),
    ...['/memories', '/events', '/facts', '/tasks'].flatMap((path) => twice(`GET ${path}`, { reveal: true })),
    { route: 'GET /metrics', root: true },
    row('POST /detect', { texts: [said] }),
    row('POST /keys', { ...user, agent: 'another', scopes: ['memory:read'] }),
    ...twice('POST /mask', { sessionId, text: said }),
    row('POST /mask', { ...user, text: 'hello', knownValues: ['Zorvex'] }),
    row('POST /unlearn', { ...user, value: 'Zorvex' }),
    ...twice('POST /unmask', { text: '[PERSON_1] [EMAIL_1]' }),
    ...twice('POST /memories', { sessionId, text: said }),
    ...twice('POST /facts', { facts: [{ predicate: 'likes', value: said }] }),
    ...twice('POST /recall', { sessionId, query: said, reveal: true }),
    ...twice('POST /consolidations', {}),
    ...twice('GET /memories/{id}', {}, [ids.memory, ids.shared]),
    ...twice('GET /records/{id}/dependents', {}, [ids.memory, ids.shared]),
    ...twice('PATCH /memories/{id}', { text: `${said}, corrected` }, [ids.event, ids.shared]),
    row('GET /sessions/{id}', user, sessionId),
    row('POST /sessions/{id}/end', user, sessionId),

    row('GET /proposals', { team }),
    row('GET /proposals/{id}', { team, reveal: true }, ids.proposal),
    row('POST /proposals/{id}/acceptance', { team }, ids.proposal),
    row('POST /proposals/{id}/rejection', { team }, ids.rejected),
    row('GET /disputes', { team }),
    row('POST /facts/{id}/resolution', { team, reason: said }, ids.disputed),
    ...twice('POST /facts/{id}/retraction', { reason: said }, [ids.fact, ids.disputed]),

    ...twice('POST /tasks', { goal: said }),
    ...twice('GET /tasks/{id}', {}, tasks),
    ...twice('POST /tasks/{id}/resumption', {}, tasks),
    ...twice('POST /tasks/{id}/approval', { version: 1, granted: true }, tasks),
    ...twice('POST /tasks/{id}/effects', { key: sessionId }, tasks),
    ...twice('POST /tasks/{id}/outcomes', { key: sessionId, status: 'confirmed', result: said }, tasks),
    ...twice('POST /tasks/{id}/checkpoints', { version: 1, state: { again: said } }, tasks),
    row('POST /relays', { ...user, to: 'rival', sessionId, note: said }),
    row('GET /relays/{id}', user, ids.relay),
    row('POST /relays/{id}/acknowledgement', user, ids.relay),
    ...twice('POST /traces/{id}/decisions', { mode: 'advised', used: [ids.task] }, [traceId, traceId]),
    row('GET /traces/{id}', {}, traceId),

    row('POST /people/search', { value: userId }),
    row('POST /export', { ...user, format: 'html', own: [said.slice(0, 200)] }),
    row('POST /memories', { userId: `guest of ${userId}`, text: said }),
    row('POST /people/merge', { from: `guest of ${userId}`, into: `friend of ${userId}` }),
    row('POST /restrictions', user),
    row('DELETE /restrictions', user),
    row('POST /retention', { dryRun: true }),
    row('GET /deletions/{id}', {}, made.deletion),
    row('GET /requests/{id}', {}, made.deletion),
    row('POST /holds', { ...user, reference: sessionId }),
    row('GET /erasures/{id}', {}, made.erasure),
    row('DELETE /holds/{id}', {}, made.hold),
    row('DELETE /suppressions/{id}', {}, made.suppression),
    row('DELETE /keys/{id}', {}, made.key),
    ...twice('DELETE /tasks/{id}', {}, tasks),
    ...twice('DELETE /facts/{id}', {}, [ids.fact, ids.disputed]),
    ...twice('DELETE /memories/{id}', {}, [ids.memory, ids.shared]),
    ...twice('POST /deletions', { sessionId }),
    row('POST /erasures', { ...user, suppress: true }),
    row('DELETE /suppressions', user),
    { route: 'POST /erasures/tenant', input: { tenant: 'default' }, root: true },
  ];
}

/** The things of a tenant that some routes name by their id. */
export async function makeAdminThings(service, userId: string) {
  return {
    key: (await service.ok('POST', '/keys', { agent: 'spare', scopes: ['memory:read'] })).id,
    hold: (await service.post('/holds', { userId })).id,
    erasure: (await service.post('/erasures', { userId: 'somebody else', suppress: true })).id,
    suppression: (await service.ok('GET', '/suppressions')).items[0].id,
    deletion: (await service.post('/deletions', { userId, tag: 'none', reference: 'DSR-0' })).id,
  };
}

export function send(client, { route, id = '', input }: Row, headers = {}) {
  const [method, path] = route.replace('{id}', encodeURIComponent(id)).split(' ');
  return ['POST', 'PATCH'].includes(method)
    ? client.call(method, path, input, headers)
    : client.call(
        method,
        `${path}?${new URLSearchParams(input as Record<string, string>).toString()}`,
        undefined,
        headers,
      );
}

/** Each route of the OpenAPI document, with the scope that it needs, or `any`. */
export async function documentedRoutes(service): Promise<Map<string, string | undefined>> {
  const { paths } = await service.as(null).ok('GET', '/openapi.json');
  return new Map(
    Object.entries<Record<string, { security: { bearer: string[] }[] }>>(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(
        ([method, { security }]) =>
          [`${method.toUpperCase()} ${path}`, security[0] && (security[0].bearer[0] ?? 'any')] as const,
      ),
    ),
  );
}

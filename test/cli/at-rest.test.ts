import { expect, it } from 'vitest';
import { dumpsOf } from '../services/dumps.js';
import { filesIn, temporaryFolder } from '../support/files.js';
import { fillLayers } from '../support/layers.js';
import { embeddingServer, webhookReceiver } from '../support/loopback.js';
import { eventually, startServer } from '../support/process.js';
import { documentedRoutes, everyRoute, makeAdminThings, send, type Row } from '../support/routes.js';
import { storesOf } from '../support/stack.js';

const OTHER_EMAIL = 'zq.forgotten@example.net';
const PERSONAL = [
  'Zorvanna',
  'Quellbrook',
  'zq.planted@example.org',
  '+44 20 7946 0958',
  '4012 8888 8888 1881',
  'GB82WEST12345698765432',
  'tr0ub4dor77',
  OTHER_EMAIL,
];
const [first, last, email, phone, card, iban, password] = PERSONAL;
const ORDINARY = {
  userId: 'user-marmalade',
  sessionId: 'session-periwinkle',
  sourceId: 'source-armadillo',
  word: 'xylophone',
  russian: 'балалайка',
  tag: 'tag-gondola',
  key: 'key_trombone',
  value: 'value-pistachio',
  subject: 'Hedgehogs',
  predicate: 'favourite_tapestry',
  query: 'quagmire',
  reference: 'case-rhubarb',
  idempotencyKey: 'once-kumquat',
};
const SAID = `My name is ${first} ${last}: ${email}, ${phone}, card ${card}, IBAN ${iban}, password: ${password} and a ${ORDINARY.word}, ${ORDINARY.russian}`;

function formsOf(planted: string) {
  const spellings = [
    planted,
    planted.toLowerCase(),
    planted.replaceAll(' ', ''),
    encodeURIComponent(planted),
  ];
  return spellings.flatMap((text) => {
    const bytes = Buffer.from(text);
    return [
      bytes,
      Buffer.from(text, 'utf16le'),
      Buffer.from(bytes.toString('hex')),
      Buffer.from(bytes.toString('base64').slice(0, -4)),
    ];
  });
}

function leaksIn(places: Iterable<[string, Buffer]>, planted: string[]) {
  return [...places].flatMap(([name, bytes]) =>
    planted
      .filter((item) => formsOf(item).some((form) => bytes.includes(form)))
      .map((item) => `${item} in ${name}`),
  );
}

it('no planted value reaches the embedder, and neither values nor words reach a file, a store, a webhook or the log', async () => {
  const dataDir = temporaryFolder();
  const embedder = await embeddingServer();
  const hooks = await webhookReceiver();
  const server = await startServer({
    ...hooks.environment,
    ...embedder.environment,
    MEMVEIL_DATA_DIR: dataDir,
    MEMVEIL_LOG_LEVEL: 'debug',
  });
  const {
    userId,
    sessionId,
    sourceId,
    tag,
    key,
    value,
    subject,
    predicate,
    query,
    reference,
    idempotencyKey,
  } = ORDINARY;
  const visited = new Set<string>();
  let calls = 0;
  async function call(method: string, route: string, body?: object, id = '') {
    visited.add(`${method} ${route.split('?')[0]}`);
    const reply = await server.call(method, route.replace('{id}', id), body, {
      'idempotency-key': `${idempotencyKey}-${calls++}`,
    });
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.body;
  }
  const mine = `?userId=${userId}`;
  const messages = [
    { role: 'user', name: `${first} ${last}`, content: SAID, sourceId },
    {
      role: 'assistant',
      content: [{ type: 'text', text: `Noted, ${first}.` }],
      tool_calls: [{ function: { name: 'mail', arguments: JSON.stringify({ to: email }) } }],
    },
  ];

  const apiKey = await call('POST', '/keys', { agent: 'support', scopes: ['memory:read'], userId });
  const world = await fillLayers(server, { userId, sessionId, said: SAID });
  await call('POST', '/memories', { team: world.team, text: SAID, title: tag, document: { version: value } });
  const rows = everyRoute(world, await makeAdminThings(server, userId));
  const firstRemoval = rows.findIndex(({ route }) => route === 'DELETE /holds/{id}');
  async function walk(some: Row[]) {
    for (const row of some) {
      visited.add(row.route);
      const reply = await send(row.root ? server : world.owner, row);
      expect(reply.status, `${row.route} ${reply.text}`).toBeLessThan(300);
    }
  }
  await walk(rows.slice(0, firstRemoval));
  await call('POST', '/detect', { texts: [SAID] });
  await call('POST', '/unmask', {
    userId,
    text: (await call('POST', '/mask', { userId, sessionId, text: SAID })).text,
  });
  const { memories } = await call('POST', '/memories', {
    userId,
    sessionId,
    messages,
    tags: [tag, email],
    metadata: { [key]: [value, phone] },
  });
  const { facts } = await call('POST', '/facts', {
    userId,
    facts: [{ subject, predicate, value: SAID, sources: [memories[0].id] }],
  });
  for (const intent of ['auto', 'factual_recall', 'historical_context']) {
    await call('POST', '/recall', {
      userId,
      sessionId,
      query: `${query} ${SAID}`,
      intent,
      reveal: true,
      filter: { tags: [tag] },
    });
  }
  await call('GET', `/memories${mine}&sessionId=${sessionId}&reveal=true`);
  await call('GET', `/memories/{id}${mine}`, undefined, memories[0].id);

  for (const body of [`{"text": ${SAID}`, { userId, text: SAID, ttlSeconds: SAID }])
    await server.call('POST', `/memories?${query}`, body);
  await server.call('GET', `/${query}/${userId}`);

  await call('POST', '/facts/{id}/retraction', { userId, reason: SAID }, facts[0].id);

  const hold = await call('POST', '/holds', { userId, reference });
  await call('POST', '/memories', { userId: `${userId}-guest`, sessionId, messages, tags: [tag] });
  await call('POST', '/people/merge', { from: `${userId}-guest`, into: userId, reference });
  await call('PATCH', '/memories/{id}', { userId, text: `${SAID} again`, reference }, memories[0].id);
  for (const wanted of [email, phone, `${first} ${last}`, userId])
    expect((await call('POST', '/people/search', { value: wanted })).items[0].userId).toContain(userId);
  await call('POST', '/erasures', { userId: email, reference });
  await call('POST', '/mask', { userId, text: OTHER_EMAIL });
  // The hold keeps this deletion open, with its plan in the ledger.
  expect(await call('POST', '/deletions', { value: OTHER_EMAIL, everywhere: true, reference })).toMatchObject(
    {
      status: 'held',
    },
  );

  const everything = [...PERSONAL, ...Object.values(ORDINARY), apiKey.key];
  const dumps = await dumpsOf(await storesOf(dataDir));
  expect(leaksIn([...filesIn(dataDir), ...dumps], everything)).toEqual([]);
  // Each dump does hold this user's rows.
  const [{ space }] = await server.list('/audit', { userId });
  expect(leaksIn(dumps, [space])).toHaveLength(dumps.size);

  await call('POST', '/deletions', { userId, sessionId, tag, value: email });
  await call('DELETE', '/holds/{id}', undefined, hold.id);
  await walk(rows.slice(firstRemoval));
  expect([...(await documentedRoutes(server)).keys()].filter((route) => !visited.has(route))).toEqual([]);

  await eventually(() => expect(new Set(hooks.events.map(({ type }) => type)).size).toBe(3));
  expect(leaksIn([['a webhook', Buffer.from(JSON.stringify(hooks.received))]], everything)).toEqual([]);

  const { stdout, stderr } = await server.stop();
  expect(stderr).toContain('"route":"/recall"');
  expect(leaksIn([...filesIn(dataDir), ['the log', Buffer.from(stdout + stderr)]], everything)).toEqual([]);
  const heard: [string, Buffer][] = [['the embedder', Buffer.from(embedder.heard.join('\n'))]];
  expect(leaksIn(heard, PERSONAL)).toEqual([]);
  // The search itself works: it finds the ordinary words where they are meant to go.
  expect(leaksIn(heard, [ORDINARY.word, query])).toHaveLength(2);
});

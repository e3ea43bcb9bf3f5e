import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { step, within } from '../../src/platform/steps.js';
import { readSettings } from '../../src/settings/settings.js';
import { startTracing } from '../../src/telemetry/tracing.js';
import { temporaryFolder } from '../support/files.js';
import { fillLayers } from '../support/layers.js';
import { loopbackServer } from '../support/loopback.js';
import { startServer } from '../support/process.js';
import { everyRoute, makeAdminThings, send } from '../support/routes.js';
import { startService } from '../support/service.js';

const [TRACE, PARENT] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const QUESTION = { userId: 'anna', query: 'What did we try on the router?', intent: 'historical_context' };

/** An OTLP collector that keeps what it is sent. */
async function startCollector() {
  const bodies: string[] = [];
  const { url } = await loopbackServer((body, request) => {
    if (request.url === '/v1/traces') bodies.push(body);
    return {};
  });
  const spans = () =>
    bodies
      .flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans)
      .map((span) => ({
        ...span,
        attributes: Object.fromEntries(
          span.attributes.map(({ key, value }) => [key, Object.values(value)[0]]),
        ),
      }));
  return { url, bodies, spans };
}

async function setUp(environment = {}) {
  const collector = await startCollector();
  const service = await startService({ environment: { MEMVEIL_OTLP_URL: collector.url, ...environment } });
  const flushed = () => service.close().then(collector.spans);
  return { service, collector, flushed };
}

it("traces a request through mask, route, embedder and stores, under the reply's trace id", async () => {
  const { service, flushed } = await setUp();
  const write = await service.call('POST', '/memories', {
    userId: 'anna',
    text: 'I live in Lyon, and we restarted the router. Write to a@example.org',
  });
  const [history, fact] = await Promise.all([
    service.call('POST', '/recall', QUESTION, { traceparent: `00-${TRACE}-${PARENT}-01` }),
    service.recall('Where do I live?'),
  ]);
  const spans = await flushed();
  const traceOf = (id) =>
    Object.fromEntries(spans.filter(({ traceId }) => traceId === id).map((span) => [span.name, span]));
  const [written, continued, fresh] = [
    write.headers['memveil-trace-id'],
    history.body.traceId,
    fact.traceId,
  ].map(traceOf);

  expect(Object.keys(written)).toEqual(
    expect.arrayContaining([
      'POST /memories',
      'keys.add',
      'ledger.commit',
      'embedder.embed',
      'graph.put',
      'vector.put',
    ]),
  );
  expect(written['mask'].attributes).toEqual({ 'memveil.values': 1 });

  const root = continued['POST /recall'];
  expect([root.traceId, root.parentSpanId, root.attributes]).toEqual([
    TRACE,
    PARENT,
    {
      'http.request.method': 'POST',
      'http.route': '/recall',
      'http.response.status_code': 200,
      'memveil.intent': 'historical_context',
    },
  ]);
  for (const name of ['route', 'cache.get', 'embedder.embed', 'vector.search', 'ledger.records.get'])
    expect([name, continued[name]?.parentSpanId]).toEqual([name, root.spanId]);
  expect(continued['mask'].parentSpanId).toBe(continued['route'].spanId);
  expect(continued['vector.search'].attributes).toEqual({ 'memveil.adapter': 'sqlite' });

  expect(fresh['POST /recall'].parentSpanId).toBeUndefined();
  expect(fresh['route'].attributes).toEqual({ 'memveil.intent': 'factual_recall' });
  expect(['graph.walk' in fresh, 'graph.walk' in continued, 'vector.search' in fresh]).toEqual([
    true,
    false,
    true,
  ]);
});

it("puts an MCP tool's call to the API into the trace of the MCP request", async () => {
  const { service, flushed } = await setUp();
  await service.call(
    'POST',
    '/mcp',
    {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'recall', arguments: { query: 'Where do I live?' } },
    },
    {
      'memveil-user': 'anna',
      accept: 'application/json, text/event-stream',
      traceparent: `00-${TRACE}-${PARENT}-01`,
    },
  );
  const spans = await flushed();
  const [outer, inner] = ['POST /mcp', 'POST /recall'].map((route) =>
    spans.find(({ name }) => name === route),
  );
  expect([
    outer.parentSpanId,
    inner.traceId,
    inner.parentSpanId,
    inner.attributes['http.response.status_code'],
  ]).toEqual([PARENT, TRACE, outer.spanId, 200]);
});

it('every route works when traced, and no text, id or foreign message reaches a span or a metric', async () => {
  const { service, collector, flushed } = await setUp();
  const [userId, sessionId, said] = [
    'user-marmalade',
    'periwinkle',
    'A xylophone for zq.planted@example.org',
  ];
  const world = await fillLayers(service, { userId, sessionId, said });
  vi.spyOn(service.stores.ledger.records, 'list').mockRejectedValueOnce(
    Object.assign(new Error(`cannot read ${said}`), { code: 'quagmire', name: 'quagmire' }),
  );
  await service.call('GET', `/memories?userId=${userId}`, undefined, {
    traceparent: `00-${TRACE}-${PARENT}-01`,
    tracestate: 'vendor=quagmire',
    baggage: 'user=quagmire',
    'user-agent': 'quagmire',
  });
  await service.call('GET', `/quagmire/${userId}`);
  for (const row of everyRoute(world, await makeAdminThings(service, userId)))
    expect([row.route, (await send(row.root ? service : world.owner, row)).status < 300]).toEqual([
      row.route,
      true,
    ]);
  const metrics = await service.ok('GET', '/metrics');

  const spans = await flushed();
  const failed = spans.filter(({ traceId, status }) => traceId === TRACE && status.code === 2);
  expect(failed.map(({ name, attributes }) => [name, attributes['error.type']])).toEqual([
    ['ledger.records.list', 'internal'],
    ['GET /memories', '500'],
  ]);
  expect(spans.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['GET /sessions/:id', 'ledger.records.pages']),
  );
  const sent = [...collector.bodies, metrics].join();
  expect(sent).not.toMatch(
    /marmalade|periwinkle|xylophone|planted|quagmire|desk|default|[\da-f]{8}-[\da-f]{4}-/,
  );
});

it("follows the caller's sampling, else the ratio, and traces no probe and no background work", async () => {
  const { service, flushed } = await setUp({ MEMVEIL_TRACE_RATIO: '0' });
  const sampled = { traceparent: `00-${TRACE}-${PARENT}-01` };
  await service.remember('The router was restarted');
  await service.call('POST', '/recall', QUESTION, { traceparent: `00-${TRACE}-${PARENT}-00` });
  await service.call('POST', '/recall', QUESTION, { traceparent: 'nonsense' });
  for (const path of ['/healthz', '/readyz', '/metrics', '/predicates'])
    await service.call('GET', path, undefined, sampled);
  await service.sweep();
  await service.catchUp();
  expect((await flushed()).map(({ name }) => name)).toEqual(['GET /predicates']);
});

it('caps the spans of a request, and gives none to work that outlives it', async () => {
  const collector = await startCollector();
  const tracing = startTracing({ url: `${collector.url}/v1/traces`, ratio: 1 }, console);
  const request = { method: 'GET', route: '/export', traceId: TRACE, traceparent: undefined };
  for (const calls of [503, 0]) {
    const trace = tracing.begin(request);
    await within(trace, async () => {
      for (let i = 0; i < calls; i++) await step('call', async () => i);
      trace.end({ status: 200, intent: undefined });
      expect(await step('late', async () => 'done')).toBe('done');
    });
  }
  await tracing.close();
  const others = collector.spans().filter(({ name }) => name !== 'call');
  expect([
    collector.spans().length,
    others.map(({ attributes }) => attributes['memveil.spans_left_out']),
  ]).toEqual([502, [3, undefined]]);
});

it('serves and shuts down as ever when the collector fails, and logs none of its words', async () => {
  const { url } = await loopbackServer((_body, _request, response) =>
    response.writeHead(500, 'quagmire').end('quagmire'),
  );
  const service = await startService({ environment: { MEMVEIL_OTLP_URL: url } });
  await service.remember('The router was restarted');
  expect(await service.history('router')).toEqual(['The router was restarted']);
  await service.close();
  expect(service.logged.filter((line) => line.includes('collector'))).toHaveLength(1);
  expect(service.logged.join()).not.toContain('quagmire');
});

it('loads no SDK and sends nothing for OTEL_* variables alone', async () => {
  const collector = await startCollector();
  const spy = join(temporaryFolder(), 'spy.cjs');
  // A bundle names each package that it holds in a comment.
  writeFileSync(
    spy,
    `process.on('exit', () => {
      const session = new (require('node:inspector').Session)();
      session.connect();
      session.on('Debugger.scriptParsed', ({ params: { url } }) => {
        if (!url.includes('/dist/chunks/')) return;
        const code = require('node:fs').readFileSync(new URL(url), 'utf8');
        console.log([...new Set(code.match(/^[/][/] node_modules[/][^/]+[/][^/\\n]+/gm))].join());
      });
      session.post('Debugger.enable');
    });`,
  );
  const server = await startServer({
    MEMVEIL_DATA_DIR: temporaryFolder(),
    NODE_OPTIONS: `--require ${JSON.stringify(spy)}`,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_TRACES_EXPORTER: 'otlp',
  });
  await server.remember('The router was restarted');
  const { stdout } = await server.stop();
  expect([
    collector.bodies,
    stdout.includes('prom-client'),
    /opentelemetry.(sdk|exporter)/.test(stdout),
  ]).toEqual([[], true, false]);
});

it.each(['', '/', '/v1/traces'])('takes a collector whose address ends in "%s"', (ending) => {
  expect(readSettings({ MEMVEIL_OTLP_URL: `http://127.0.0.1:4318/otlp${ending}` }).telemetry.traces).toEqual({
    url: 'http://127.0.0.1:4318/otlp/v1/traces',
    ratio: 1,
  });
});

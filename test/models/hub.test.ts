import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { isPulled, pull } from '../../src/models/hub/pull.js';
import { readSettings } from '../../src/settings/settings.js';
import { filesIn, temporaryFolder } from '../support/files.js';
import { loopbackServer } from '../support/loopback.js';

const CONTENT = 'the bytes of a model';
const model = {
  name: 'maker/model',
  revision: 'abc',
  onnx: 'onnx/model.onnx',
  files: { 'onnx/model.onnx': createHash('sha256').update(CONTENT).digest('hex') },
};

async function hubServing(content: string, status = 200) {
  const asked: string[] = [];
  const { url } = await loopbackServer((_body, request, response) => {
    asked.push(request.url);
    response.writeHead(status, { 'content-length': content.length }).end(content);
  });
  return { asked, hub: { hubUrl: url, modelDir: temporaryFolder(), offline: false } };
}

it('downloads a pinned file once, with progress', async () => {
  const { asked, hub } = await hubServing(CONTENT);
  const reports: unknown[] = [];
  await pull(model, hub, { progress: (...report) => reports.push(report) });
  await pull(model, hub, {});
  expect(asked).toEqual(['/maker/model/resolve/abc/onnx/model.onnx']);
  expect([isPulled(model, hub), reports.at(-1)]).toEqual([true, ['model model.onnx', 20, 20]]);
});

it.each([
  ['something else', 200, /wrong checksum/],
  [CONTENT, 403, /HTTP 403/],
])('keeps nothing when the hub sends "%s" with status %i', async (content, status, message) => {
  const { hub } = await hubServing(content, status);
  await expect(pull(model, hub, {})).rejects.toThrow(message);
  expect(filesIn(hub.modelDir).size).toBe(0);
});

it('asks nobody when offline', async () => {
  const { asked, hub } = await hubServing(CONTENT);
  await expect(pull(model, { ...hub, offline: true }, {})).rejects.toThrow(/MEMVEIL_OFFLINE/);
  expect(asked).toEqual([]);
});

it('goes on from where a download broke off, at once and also in a later run', async () => {
  const ranges: unknown[] = [];
  const { url } = await loopbackServer((_body, { headers: { range } }, response) => {
    if (ranges.push(range) === 3) return response.writeHead(503).end();
    const rest = CONTENT.slice(Number(/\d+/.exec(range ?? '0')));
    response.writeHead(range ? 206 : 200, { 'content-length': rest.length });
    return rest.length > 8
      ? response.write(rest.slice(0, 8), () => setTimeout(() => response.destroy(), 50))
      : response.end(rest);
  });
  const hub = { hubUrl: url, modelDir: temporaryFolder(), offline: false };
  await expect(pull(model, hub, {})).rejects.toThrow('HTTP 503');
  await pull(model, hub, {});
  expect([ranges, [...filesIn(hub.modelDir).values()].map(String)]).toEqual([
    [undefined, 'bytes=8-', 'bytes=16-', 'bytes=16-'],
    [CONTENT],
  ]);
});

it('asks HF_ENDPOINT with HF_TOKEN, and does not pass the token on to another host', async () => {
  const tokens: unknown[] = [];
  const files = await loopbackServer((_body, { headers }, response) => {
    tokens.push(headers.authorization);
    response.writeHead(200).end(CONTENT);
  });
  const { url } = await loopbackServer((_body, { headers }, response) => {
    tokens.push(headers.authorization);
    response.writeHead(302, { location: files.url }).end();
  });
  const { hub } = readSettings({
    HF_ENDPOINT: url,
    HF_TOKEN: 'hf_test',
    MEMVEIL_MODEL_DIR: temporaryFolder(),
  }).models;
  await pull(model, hub, {});
  expect(tokens).toEqual(['Bearer hf_test', undefined]);
});

it('goes through HTTPS_PROXY, unless NO_PROXY names the hub', async () => {
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (proxy.close(), vi.unstubAllEnvs()));
  const { hub } = await hubServing(CONTENT);
  const secure = { ...hub, hubUrl: hub.hubUrl.replace('http', 'https') };
  for (const exempt of ['', '127.0.0.1']) {
    for (const name of ['https_proxy', 'HTTPS_PROXY'])
      vi.stubEnv(name, `http://127.0.0.1:${proxy.address().port}`);
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, exempt);
    await expect(pull(model, secure, {})).rejects.toThrow('fetch failed');
  }
  expect(tunnels).toEqual([new URL(hub.hubUrl).host]);
});

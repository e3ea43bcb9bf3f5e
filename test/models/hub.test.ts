import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { isPulled, pull } from '../../src/models/hub/pull.js';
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

import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it, onTestFinished } from 'vitest';
import { builtFile } from '../../src/platform/built-file.js';
import { ROOT_KEY } from '../support/client.js';
import { temporaryFolder } from '../support/files.js';
import { runCommand, startServer } from '../support/process.js';
import { startService } from '../support/service.js';

async function connect(transport, options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

const overStdio = (args: string[], env: Record<string, string>) =>
  connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [builtFile('cli/main.js'), 'mcp', ...args],
      env,
    }),
  );

const overHttp = (url: string, headers: Record<string, string>, options = {}) =>
  connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } }), options);

async function expectAllTools(client: Client, email = '[EMAIL_1]') {
  const call = async (name: string, input = {}) =>
    (await client.callTool({ name, arguments: input })).structuredContent as Record<string, { id: string }[]>;
  const { tools } = await client.listTools();
  expect([
    tools.map(({ name }) => name),
    JSON.stringify(tools.map(({ inputSchema }) => inputSchema)).includes('userId'),
  ]).toEqual([['remember', 'recall', 'facts', 'forget'], false]);

  const { memories } = await call('remember', { text: 'I live in Lyon. Send the invoice to me@example.org' });
  expect([await call('recall', { query: 'invoice' }), await call('facts')]).toMatchObject([
    { context: expect.stringContaining(`Send the invoice to ${email}`), degraded: [] },
    { items: [{ value: 'Lyon' }] },
  ]);
  expect(
    (await client.callTool({ name: 'recall', arguments: { query: 'invoice', userId: 'ben' } })).isError,
  ).toBe(true);
  expect([await call('forget', { id: memories[0].id }), (await call('facts')).items]).toEqual([
    { forgotten: memories[0].id },
    [],
  ]);
  expect(await client.callTool({ name: 'forget', arguments: { id: memories[0].id } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('not_found') }],
  });

  await call('remember', { text: 'I live in Lille' });
  const { facts } = await call('recall', { query: 'Where do I live?' });
  expect(facts).toMatchObject([{ sources: [{ memoryId: expect.any(String) }] }]);
  await call('forget', { id: facts[0].id });
  expect((await call('facts')).items).toEqual([]);
}

it('over stdio, on a data folder of its own', async () => {
  await expectAllTools(
    await overStdio(['--user', 'anna', '--reveal'], {
      MEMVEIL_DATA_DIR: temporaryFolder(),
      MEMVEIL_EMBEDDER: 'none',
      MEMVEIL_TAGGER: 'none',
    }),
    'me@example.org',
  );
});

it('over HTTP in both eras of the protocol, and over stdio to a server, for the user of the credential or the settings', async () => {
  const server = await startServer({ MEMVEIL_DATA_DIR: temporaryFolder() });
  const keyFor = async (userId: string, scopes = ['memory:read', 'memory:write']) =>
    (await server.ok('POST', '/keys', { agent: 'desktop', scopes, userId })).key;
  await expectAllTools(await overHttp(server.url, { authorization: `Bearer ${await keyFor('anna')}` }));
  await expectAllTools(
    await overHttp(
      server.url,
      { authorization: `Bearer ${ROOT_KEY}`, 'memveil-user': 'ben' },
      { versionNegotiation: { mode: 'auto' } },
    ),
  );
  await expectAllTools(await overStdio(['--url', server.url], { MEMVEIL_API_KEY: await keyFor('cleo') }));
  expect((await server.list('/audit', { userId: 'cleo' }))[0]).toMatchObject({
    action: 'memory.write',
    agent: 'desktop',
  });

  const reader = await overHttp(server.url, {
    authorization: `Bearer ${await keyFor('anna', ['memory:read'])}`,
  });
  expect((await reader.callTool({ name: 'remember', arguments: { text: 'Words' } })).content).toMatchObject([
    { text: expect.stringContaining('memory:write') },
  ]);
  expect([await runCommand(['mcp', '--url', server.url], {}), await runCommand(['mcp'], {})]).toMatchObject([
    { code: 1, stderr: 'memveil: --user is required\n' },
    { code: 2 },
  ]);
});

it('refuses a request with no key, no scope, no user, another user, or from another origin', async () => {
  const service = await startService();
  const [bound, writer] = [
    await service.withKey({ scopes: ['memory:read'], userId: 'anna' }),
    await service.withKey({ scopes: ['memory:write'], userId: 'anna' }),
  ];
  const statusOf = async (client, headers = {}) =>
    (
      await client.call(
        'POST',
        '/mcp',
        { jsonrpc: '2.0', id: 1, method: 'tools/list' },
        { accept: 'application/json, text/event-stream', ...headers },
      )
    ).status;
  expect([
    await statusOf(service.as(null)),
    await statusOf(writer),
    await statusOf(service),
    await statusOf(bound, { 'memveil-user': 'ben' }),
    await statusOf(bound, { origin: 'https://example.org' }),
    await statusOf(bound),
  ]).toEqual([401, 403, 400, 403, 403, 200]);
});

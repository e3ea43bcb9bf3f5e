import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, it } from 'vitest';
import { temporaryFolder } from '../support/files.js';
import { loopbackServer } from '../support/loopback.js';
import { runCommand, startServer } from '../support/process.js';
import { isolatedAws } from './aws.js';

function callMoto(action: string, body: string) {
  const headers = {
    'x-amz-target': `TrentService.${action}`,
    'content-type': 'application/x-amz-json-1.1',
    authorization: `AWS4-HMAC-SHA256 Credential=testing/20260101/${isolatedAws.AWS_REGION}/kms/aws4_request, SignedHeaders=host, Signature=0`,
  };
  return fetch(inject('servers').moto, { method: 'POST', headers, body });
}

/** A new key in moto, behind a relay that records the calls and can be made to fail as KMS does. */
async function kmsKey() {
  const { KeyMetadata } = JSON.parse(await (await callMoto('CreateKey', '{}')).text());
  const kms = {
    name: `kms:${KeyMetadata.KeyId}`,
    arn: KeyMetadata.Arn,
    calls: [] as { action: string; body: string }[],
    failure: '',
  };
  const { url } = await loopbackServer(async (body, request, response) => {
    const action = String(request.headers['x-amz-target']).split('.')[1];
    kms.calls.push({ action, body });
    if (kms.failure)
      return response
        .writeHead(kms.failure === 'KMSInternalException' ? 500 : 400)
        .end(JSON.stringify({ __type: kms.failure }));
    const answer = await callMoto(action, body);
    return response.writeHead(answer.status).end(await answer.text());
  });
  return {
    kms,
    environment: { ...isolatedAws, MEMVEIL_KMS_ENDPOINT: url, MEMVEIL_DATA_DIR: temporaryFolder() },
  };
}

it('wraps keys in KMS under a context that names nobody, and makes no call for a cached key', async () => {
  const { kms, environment } = await kmsKey();
  const settings = { ...environment, MEMVEIL_MASTER_KEY: kms.name };
  const first = await startServer(settings);
  await first.remember('Write to me@example.org about the router');
  const contexts = kms.calls
    .filter(({ action }) => action === 'Encrypt')
    .map(({ body }) => JSON.parse(body).EncryptionContext.memveil);
  expect(contexts).toEqual(
    ['signing', 'tenant', 'space'].map((kind) => expect.stringMatching(new RegExp(`^${kind}:[\\da-f]{32}$`))),
  );

  kms.calls.length = 0;
  await first.remember('More on the router');
  await first.unmask(await first.mask('other@example.org'));
  expect([await first.history('router'), kms.calls]).toEqual([[expect.any(String), expect.any(String)], []]);
  await first.stop();

  const second = await startServer({ ...settings, MEMVEIL_MASTER_KEY: kms.arn });
  expect(await second.unmask('[EMAIL_1]')).toBe('me@example.org');
  const other = await kmsKey();
  expect((await runCommand(['sweep'], { ...settings, MEMVEIL_MASTER_KEY: other.kms.name })).stderr).toMatch(
    /not the one/,
  );
});

it.each(['KMSInternalException', 'DisabledException'])(
  'answers 503 and loses nothing while KMS fails with %s',
  async (failure) => {
    const { kms, environment } = await kmsKey();
    const settings = { ...environment, MEMVEIL_MASTER_KEY: kms.name };
    const first = await startServer(settings);
    for (const userId of ['anna', 'ben']) await first.remember('The router was restarted', { userId });
    await first.stop();
    const server = await startServer(settings);
    await server.history('router');

    kms.failure = failure;
    const [cold, fresh] = [
      await server.call('GET', '/memories?userId=ben'),
      await server.call('POST', '/memories', { userId: 'cleo', text: 'A first word' }),
    ];
    expect([cold.status, fresh.status, fresh.headers['retry-after']]).toEqual([503, 503, '1']);
    await server.remember('A cached key goes on working');
    expect(await runCommand(['sweep'], settings)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`AWS KMS cannot be used (${failure})`),
    });

    kms.failure = '';
    const counts = await Promise.all(
      ['anna', 'ben', 'cleo'].map(async (userId) => (await server.list('/memories', { userId })).length),
    );
    expect(counts).toEqual([2, 1, 0]);
  },
);

it('rotates from a local key to KMS beside a live server, through an interruption', async () => {
  const { kms, environment } = await kmsKey();
  const server = await startServer(environment);
  const users = Array.from({ length: 40 }, (_, i) => `user-${i}`);
  for (const userId of users) await server.remember('The router was restarted', { userId });

  const record = kms.calls.push.bind(kms.calls);
  kms.calls.push = (call) => {
    if (kms.calls.length === 25) kms.failure = 'DisabledException';
    return record(call);
  };
  expect((await runCommand(['rotate-key', '--to', kms.name], environment)).code).toBe(1);
  kms.failure = '';
  await server.remember('Said between the two runs', { userId: 'newcomer' });
  const { rewrapped, master } = JSON.parse((await runCommand(['rotate-key', '--json'], environment)).stdout);
  expect([rewrapped > 0 && rewrapped < 42, master]).toEqual([true, `kms:${kms.arn}`]);
  await server.stop();

  expect(readFileSync(join(environment.MEMVEIL_DATA_DIR, 'keys', 'master.key'), 'utf8')).toBe(
    `${kms.name}\n`,
  );
  const after = await startServer({ ...environment, MEMVEIL_MASTER_KEY: kms.name });
  for (const userId of [...users, 'newcomer'])
    expect(await after.list('/memories', { userId })).toHaveLength(1);
});

it("a multi-region key's replica opens what was wrapped in the other region", async () => {
  // moto's replicas do not share their key material, so this stand-in wraps by doing nothing.
  const arnIn = (region: string, id = 'mrk-1234') => `arn:aws:kms:${region}:111122223333:key/${id}`;
  // Each server has its own stand-in, because the first may unwrap a key in the background at any time.
  const standIn = (asked: Set<string>) =>
    loopbackServer((body) => {
      const { KeyId, Plaintext, CiphertextBlob } = JSON.parse(body);
      asked.add(KeyId);
      return { KeyMetadata: { Arn: KeyId }, CiphertextBlob: Plaintext, Plaintext: CiphertextBlob };
    });
  const asked = new Set<string>();
  const [west, central] = [await standIn(new Set()), await standIn(asked)];
  const environment = {
    ...isolatedAws,
    MEMVEIL_KMS_ENDPOINT: central.url,
    MEMVEIL_DATA_DIR: temporaryFolder(),
  };
  const first = await startServer({
    ...environment,
    MEMVEIL_KMS_ENDPOINT: west.url,
    MEMVEIL_MASTER_KEY: arnIn('eu-west-1'),
  });
  await first.remember('Write to me@example.org');

  const second = await startServer({ ...environment, MEMVEIL_MASTER_KEY: arnIn('eu-central-1') });
  await second.remember('Write to ben@example.org', { userId: 'ben' });
  expect([await second.unmask('[EMAIL_1]'), [...asked]]).toEqual(['me@example.org', [arnIn('eu-central-1')]]);
  expect(await first.unmask('[EMAIL_1]', { userId: 'ben' })).toBe('ben@example.org');
  const another = { ...environment, MEMVEIL_MASTER_KEY: arnIn('eu-central-1', 'mrk-5678') };
  expect((await runCommand(['serve'], another)).stderr).toContain('master key is not the one');
});

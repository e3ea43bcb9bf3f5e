import { expect, it } from 'vitest';
import { warningsAbout } from '../../src/cli/warnings.js';
import { DAY, MINUTE, SECOND, toIso } from '../../src/platform/time.js';
import { readSettings } from '../../src/settings/settings.js';
import { ROOT_KEY } from '../support/client.js';
import { eventually } from '../support/process.js';
import { START, startService } from '../support/service.js';

async function limited(environment = {}) {
  const service = await startService({ environment: { MEMVEIL_FAILED_SIGN_INS: '3', ...environment } });
  const signIn = async (key: string, remoteAddress = '192.0.2.1') =>
    (await service.api.inject({ url: '/me', headers: { authorization: `Bearer ${key}` }, remoteAddress }))
      .statusCode;
  const guesses = async () => [await signIn('a'), await signIn('b'), await signIn('c'), await signIn('d')];
  return { service, signIn, guesses };
}

it('an address has only so many wrong credentials a minute, and its right ones still pass', async () => {
  const { service, signIn, guesses } = await limited();
  expect(await guesses()).toEqual([401, 401, 401, 429]);
  expect([await signIn(ROOT_KEY), await signIn('e', '192.0.2.2')]).toEqual([200, 401]);
  service.pass(20 * SECOND);
  expect([await signIn('f'), await signIn('g')]).toEqual([401, 429]);
});

it('a right guess at a weak root key looks like any other, unless the address has had that key before', async () => {
  const { service, signIn, guesses } = await limited({ MEMVEIL_API_KEY: 'secret' });
  await guesses();
  expect(await signIn('secret')).toBe(429);
  service.pass(MINUTE);
  expect(await signIn('secret')).toBe(200);
  await guesses();
  expect(await signIn('secret')).toBe(200);
});

it.each([
  ['secret', 1],
  ['changeme-changeme-changeme', 1],
  [ROOT_KEY, 0],
])('the root key %s gets %i warnings', (MEMVEIL_API_KEY, count) => {
  expect(warningsAbout(readSettings({ MEMVEIL_API_KEY }))).toHaveLength(count);
});

it('a key is refused from its expiry on, and shows its last use to within a minute', async () => {
  const service = await startService();
  const expiresAt = toIso(START + DAY);
  const client = await service.withKey({ scopes: ['memory:read'], expiresAt });
  const listed = async () => (await service.ok('GET', '/keys')).items;
  expect(await listed()).toMatchObject([{ expiresAt, lastUsedAt: null }]);
  for (const [pause, shown] of [
    [0, 0],
    [SECOND, 0],
    [MINUTE, MINUTE + SECOND],
  ]) {
    service.pass(pause);
    await client.ok('GET', '/me');
    await eventually(async () =>
      expect(await listed()).toMatchObject([{ lastUsedAt: toIso(START + shown) }]),
    );
  }
  service.time.now = START + DAY;
  expect((await client.call('GET', '/me')).body).toMatchObject({
    status: 401,
    detail: 'The key has expired.',
  });
  expect((await service.call('POST', '/keys', { agent: 'a', scopes: ['erase'], expiresAt })).body.field).toBe(
    'expiresAt',
  );
});

it('wrong credentials are limited with no setting for it', async () => {
  const { signIn } = await limited({ MEMVEIL_FAILED_SIGN_INS: undefined });
  for (let i = 0; i < 60; i++) expect(await signIn('guess')).toBe(401);
  expect(await signIn('guess')).toBe(429);
});

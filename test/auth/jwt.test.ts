import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { expect, it } from 'vitest';
import { loopbackServer } from '../support/loopback.js';
import { START, startService } from '../support/service.js';

const CLAIMS = {
  iss: 'https://issuer.test',
  aud: 'memveil',
  exp: START / 1000 + 60,
  sub: 'person-77',
  scope: 'openid memory:read memory:write',
};
const { publicKey, privateKey } = await generateKeyPair('ES256');
const sign = (claims = {}, key = privateKey) =>
  new SignJWT({ ...CLAIMS, ...claims }).setProtectedHeader({ alg: 'ES256' }).sign(key);

async function withIssuer(status = 200) {
  const keys = [await exportJWK(publicKey)];
  const { url } = await loopbackServer((_body, _request, response) => {
    response.statusCode = status;
    return { keys };
  });
  return startService({
    environment: {
      MEMVEIL_JWT_ISSUER: CLAIMS.iss,
      MEMVEIL_JWT_AUDIENCE: CLAIMS.aud,
      MEMVEIL_JWT_JWKS_URL: url,
    },
  });
}

it('takes tenant, agent, scopes and user from a JWT, and keeps its subject out of the audit trail', async () => {
  const service = await withIssuer();
  const client = service.as(await sign({ tenant: 'acme', agent: 'helper', user_id: 'anna' }));
  expect((await client.ok('POST', '/memories', { text: 'Said with a token' })).memories).toMatchObject([
    { agent: 'helper' },
  ]);
  expect((await client.call('GET', '/memories?userId=ben')).status).toBe(403);
  expect((await client.call('POST', '/erasures', {})).status).toBe(403);
  expect(await service.list('/memories')).toEqual([]);
  expect(await service.stores.ledger.audit.list('acme', { limit: 9 })).toMatchObject([
    { credential: expect.stringMatching(/^jwt:[\da-f]{32}$/) },
  ]);
});

it('refuses every JWT that is not exactly right', async () => {
  const service = await withIssuer();
  const tokens = [
    await sign({ iss: 'https://other.test' }),
    await sign({ aud: 'other' }),
    await sign({ exp: START / 1000 - 60 }),
    await sign({ exp: undefined }),
    await sign({ user_id: 42 }),
    await sign({ user_id: '' }),
    await sign({ tenant: ['a'] }),
    await sign({}, (await generateKeyPair('ES256')).privateKey),
    await new SignJWT(CLAIMS).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.alloc(32)),
    new UnsecuredJWT(CLAIMS).encode(),
    'a.b.c',
  ];
  for (const token of tokens) expect((await service.as(token).call('GET', '/predicates')).status).toBe(401);
  await service.as(await sign()).ok('GET', '/predicates');
});

it("answers 503, not 401, when the issuer's keys cannot be fetched", async () => {
  expect((await (await withIssuer(500)).as(await sign()).call('GET', '/predicates')).status).toBe(503);
});

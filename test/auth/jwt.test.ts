import {
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
} from '@modelcontextprotocol/client';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { expect, it, onTestFinished } from 'vitest';
import { warningsAbout } from '../../src/cli/warnings.js';
import { readSettings } from '../../src/settings/settings.js';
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

async function withIssuer(status = 200, settings = {}) {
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
      ...settings,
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

const me = async (service, claims: object) => (await service.as(await sign(claims)).call('GET', '/me')).body;

it('can require the user claim, and warns until it does', async () => {
  const service = await withIssuer(200, { MEMVEIL_JWT_REQUIRE_USER: '1' });
  expect([await me(service, {}), await me(service, { user_id: 'anna' })]).toMatchObject([
    { status: 401, detail: expect.stringContaining('"user_id" claim is missing') },
    { userBound: true },
  ]);
  const jwt = {
    MEMVEIL_JWT_ISSUER: 'i',
    MEMVEIL_JWT_AUDIENCE: 'a',
    MEMVEIL_JWT_JWKS_URL: 'https://issuer.test',
  };
  expect(
    ['0', '1'].map((flag) => warningsAbout(readSettings({ ...jwt, MEMVEIL_JWT_REQUIRE_USER: flag }))),
  ).toEqual([[expect.stringMatching(/EVERY user.*MEMVEIL_JWT_REQUIRE_USER/)], []]);
});

it("takes Amazon Cognito's access tokens, for its own app clients and resource server alone", async () => {
  const service = await withIssuer(200, {
    MEMVEIL_JWT_AUDIENCE: 'web, app',
    MEMVEIL_JWT_SCOPE_PREFIX: 'memveil/',
  });
  const token = {
    aud: undefined,
    token_use: 'access',
    client_id: 'app',
    scope: 'memveil/memory:read billing/admin',
  };
  expect(await me(service, token)).toMatchObject({ agent: 'app', scopes: ['memory:read'] });
  for (const wrong of [{ client_id: 'other' }, { token_use: undefined }, { aud: 'other' }])
    expect(await me(service, { ...token, ...wrong })).toMatchObject({ status: 401 });
});

it("takes Entra's roles and tenant ids where it is told to, and only there", async () => {
  const tid = '8eaef023-2b34-4da1-9baa-8bc8c9d6a490';
  const token = { scope: undefined, roles: ['admin'], tid };
  expect(await me(await withIssuer(), token)).toMatchObject({ tenant: 'default', scopes: [] });

  const manyTenants = {
    MEMVEIL_JWT_ISSUER: 'https://issuer.test/{tenantid}/v2.0',
    MEMVEIL_JWT_SCOPE_CLAIM: 'scp,roles',
  };
  await expect(withIssuer(200, manyTenants)).rejects.toThrow('MEMVEIL_JWT_TENANT_CLAIM=tid');
  const service = await withIssuer(200, { ...manyTenants, MEMVEIL_JWT_TENANT_CLAIM: 'tid' });
  const own = { ...token, iss: `https://issuer.test/${tid}/v2.0` };
  expect([
    await me(service, own),
    await me(service, { ...own, scp: 'erase' }),
    await me(service, { ...own, tid: 'other' }),
  ]).toMatchObject([{ tenant: tid, scopes: ['admin'] }, { scopes: ['erase'] }, { status: 401 }]);
});

it("leads an MCP host from a 401 to the issuer, as the protocol's own client looks for it", async () => {
  const { api } = await withIssuer();
  const url = `${await api.listen({ host: '127.0.0.1', port: 0 })}/mcp`;
  onTestFinished(() => api.close());
  const { resourceMetadataUrl } = extractWWWAuthenticateParams(await fetch(url, { method: 'POST' }));
  for (const options of [{ resourceMetadataUrl }, {}])
    expect(await discoverOAuthProtectedResourceMetadata(url, options)).toMatchObject({
      resource: url,
      authorization_servers: [CLAIMS.iss],
    });

  const behindProxy = await withIssuer(200, { MEMVEIL_PUBLIC_URL: 'https://memory.test/' });
  expect((await behindProxy.as(null).call('POST', '/mcp')).headers['www-authenticate']).toBe(
    'Bearer resource_metadata="https://memory.test/.well-known/oauth-protected-resource/mcp"',
  );
});

it('counts a forged JWT as a wrong credential, and not one that has expired', async () => {
  const service = await withIssuer(200, { MEMVEIL_FAILED_SIGN_INS: '1' });
  const [expired, forged] = [
    await sign({ exp: 1 }),
    await sign({}, (await generateKeyPair('ES256')).privateKey),
  ];
  const statuses = [];
  for (const jwt of [expired, expired, forged, forged])
    statuses.push((await service.as(jwt).call('GET', '/me')).status);
  expect(statuses).toEqual([401, 401, 401, 429]);
});

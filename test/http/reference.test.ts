import { expect, it } from 'vitest';
import { documentedRoutes } from '../support/routes.js';
import { startService } from '../support/service.js';

it('serves the page and its files to anyone, by relative links, and is not itself a documented route', async () => {
  const service = await startService();
  const anyone = service.as(null);
  const { status, headers, text } = await anyone.call('GET', '/docs');
  expect([status, headers['content-type']]).toEqual([200, 'text/html; charset=utf-8']);

  const links = Array.from(text.matchAll(/(?:src|href)="([^"]*)"/g), ([, link]) => link);
  expect(links).toContain('./docs/static/swagger-ui-bundle.js');
  for (const link of links) {
    expect(link).toMatch(/^\.\/docs\/static\//);
    expect((await anyone.call('GET', link.slice(1))).status).toBe(200);
  }
  expect([...(await documentedRoutes(service)).keys()].filter((route) => route.includes('/docs'))).toEqual(
    [],
  );
});

it('allows the page no other host and no inline code, and calls no validator', async () => {
  const anyone = (await startService()).as(null);
  expect((await anyone.call('GET', '/docs')).headers['content-security-policy']).toBe(
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  );
  expect((await anyone.call('GET', '/docs/static/swagger-initializer.js')).text).toContain(
    'validatorUrl: null',
  );
});

it('shows every route with its scope, and leaves /openapi.json as it is', async () => {
  const service = await startService();
  const { paths } = await service.as(null).ok('GET', '/docs/json');
  for (const [route, scope] of await documentedRoutes(service)) {
    const [method, path] = route.split(' ');
    expect(paths[path][method.toLowerCase()].description).toContain(
      scope === 'any' ? 'Any credential' : scope ? `Scope: \`${scope}\`` : 'Open to all',
    );
  }
  expect((await service.as(null).call('GET', '/openapi.json')).text).not.toContain('Open to all');
});

it('opens no other route', async () => {
  const anyone = (await startService()).as(null);
  for (const path of ['/me', '/docs/other']) expect((await anyone.call('GET', path)).status).toBe(401);
  expect((await anyone.call('GET', '/docs/static/missing.js')).status).toBe(404);
});

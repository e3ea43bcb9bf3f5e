import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { referencePage } from '../../src/http/reference/page.js';
import { documentedRoutes } from '../support/routes.js';
import { startService } from '../support/service.js';

const wordsIn = (markup: string) =>
  markup
    .replace(/<[^>]*>/g, '')
    .replaceAll('&#34;', '"')
    .replace(/\s+/g, ' ')
    .trim();

it('shows anyone every route with its scope, fields, limits and replies, and is not itself a documented route', async () => {
  const service = await startService();
  const { text } = await service.as(null).call('GET', '/docs');
  const sections = text
    .split('<section')
    .slice(1)
    .map((section) => wordsIn(`<section${section}`));
  const about = (route: string) => sections.find((section) => section.startsWith(`${route} `));
  const routes = await documentedRoutes(service);

  expect([sections.length, routes.has('GET /docs')]).toEqual([routes.size + 1, false]);
  for (const [route, scope] of routes)
    expect(about(route)).toContain(
      scope === 'any' ? 'Any credential' : scope ? `Scope: ${scope}` : 'Open to all',
    );
  for (const words of [
    'query required string (1 to 8,000 characters)',
    'maxTokens integer (1 to 100,000); default 1500',
    'intent "auto" | "factual_recall" | "historical_context"; default "auto"',
    'Replies 200',
    'context required string Ready for a prompt',
  ])
    expect(about('POST /recall')).toContain(words);
  expect(about('POST /memories')).toContain('messages array (1 to 500 items) of object role required "user"');
  expect(about('DELETE /memories/{id}')).toMatch(/id required in the path: string.*204 Done/);
  expect(sections.at(-1)).toContain('429 rate_limited');
  expect(text).not.toMatch(/9,007|undefined|\[object/);
});

it('loads nothing, runs nothing, and has a policy that allows only its own style', async () => {
  const { status, headers, text } = await (await startService()).as(null).call('GET', '/docs');
  const hash = createHash('sha256')
    .update(/<style>(.*)<\/style>/s.exec(text)[1])
    .digest('base64');
  expect([status, headers['content-type'], headers['content-security-policy']]).toEqual([
    200,
    'text/html; charset=utf-8',
    `default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
  ]);
  expect(text).not.toMatch(/<script|<link|\s(src|style)=|url\(|@import/);
  const ids = [...text.matchAll(/\sid="([^"]*)"/g)].map(([, id]) => `#${id}`);
  const links = new Set([...text.matchAll(/href="([^"]*)"/g)].map(([, target]) => target));
  expect([...links].toSorted()).toEqual([...ids, 'openapi.json'].toSorted());
});

it('escapes every word of the document', () => {
  const odd = '"><img src=x>`<img>`';
  const inner = { type: odd, description: odd, pattern: odd, default: odd };
  const schema = { properties: { [odd]: inner, choice: { enum: [odd] }, time: { format: odd } } };
  const payload = { description: odd, content: { [odd]: { schema } } };
  const operation = {
    summary: odd,
    description: odd,
    security: [{ bearer: [odd] }],
    parameters: [{ name: odd, in: odd, schema }],
    requestBody: payload,
    responses: { [odd]: payload, default: payload },
  };
  const page = referencePage({
    info: { title: odd, version: odd, description: odd },
    paths: { [odd]: { [odd]: operation } },
  });
  expect(page).toContain('&#34;&#62;&#60;img src=x&#62;');
  expect(page).not.toMatch(/<img/i);
});

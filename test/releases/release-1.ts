/** The installation in fixtures/release-1, as it must read wherever it is opened. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect } from 'vitest';

export const fixture = (name: string) => resolve('test/fixtures/release-1', name);
export const textOf = (name: string) => readFileSync(fixture(name), 'utf8');

export const MASTER = { MEMVEIL_MASTER_KEY: textOf('master.key').trim() };
export const KNOWN = JSON.parse(textOf('known.json'));

const recordsIn = (lines) => lines.filter(({ type }) => ['memory', 'fact', 'value'].includes(type));

export async function expectWhole(server) {
  const exported = textOf('export.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const lines = await server.export();
  expect([lines[0].holds, recordsIn(lines)]).toMatchObject([exported[0].holds, recordsIn(exported)]);
  expect((await server.as(KNOWN.key).recall('Where do I live?')).facts).toMatchObject([{ value: 'Lyon' }]);

  // Its users can be found. It did not store their ids.
  const { items, complete } = await server.search('Temi@example.org');
  expect([complete, items]).toMatchObject([true, [{ userId: null, records: expect.any(Number) }]]);
  expect((await server.search(' ANNA')).items[0]).toMatchObject({ userId: 'anna', ref: items[0].ref });
  expect((await server.ok('GET', '/requests?reference=DSR-1')).items).toMatchObject([{ kind: 'erasure' }]);

  // Its tokens restore as before, keep their numbers, and are not given out again.
  for (const { text, masked } of KNOWN.said)
    expect([await server.unmask(masked), await server.mask(text)]).toEqual([text, masked]);
  expect(await server.mask('Write to new@example.org')).toBe('Write to [EMAIL_2]');

  expect([
    (await server.as(KNOWN.revokedKey).call('GET', '/me')).status,
    (await server.call('POST', '/memories', { userId: 'ben', text: 'Back again' })).body.code,
    await server.list('/memories', { userId: 'ben' }),
    (await server.ok('GET', '/audit/verification')).fault,
  ]).toEqual([401, 'user_suppressed', [], null]);
  await server.remove('/suppressions', { userId: 'ben' });
  await server.remember('Back again', { userId: 'ben' });
}

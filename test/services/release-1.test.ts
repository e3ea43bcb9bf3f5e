import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { expectWhole, fixture, MASTER, textOf } from '../releases/release-1.js';
import { installationOn } from './installation.js';
import { program } from './servers/install.js';
import { newStack } from './stacks.js';

it('the PostgreSQL databases of commit 0d9baa0 are migrated, and open whole', async () => {
  const stores = await newStack('services');
  for (const [url, dump] of [
    [stores.MEMVEIL_LEDGER_URL, 'ledger.sql'],
    [stores.MEMVEIL_KEYS_URL, 'keys.sql'],
  ])
    execFileSync(program('psql', 'postgresql'), [
      '--quiet',
      '--set=ON_ERROR_STOP=1',
      '--file',
      fixture(dump),
      url,
    ]);
  const { run, replica } = await installationOn({ ...stores, ...MASTER });
  expect(await run(['reindex'])).toMatchObject({ code: 0 });
  const [server, erasure] = [await replica(), JSON.parse(textOf('erasure.json'))];
  await expectWhole(server);
  expect(await server.ok('GET', `/erasures/${erasure.id}`)).toMatchObject(erasure);
});

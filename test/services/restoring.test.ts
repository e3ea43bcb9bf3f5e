import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fakeEmbedder } from '../support/fake-embedder.js';
import { temporaryFolder } from '../support/files.js';
import { expectStillForgotten, forgetThings, populate } from '../support/forgetting.js';
import { startService } from '../support/service.js';
import { installationOn } from './installation.js';
import { callRedis, keysInRedis } from './places.js';
import { program } from './servers/install.js';
import { newStack } from './stacks.js';

const postgres = (tool: string, ...args: string[]) => execFileSync(program(tool, 'postgresql'), args);

it.each([[['MEMVEIL_LEDGER_URL']], [['MEMVEIL_LEDGER_URL', 'MEMVEIL_KEYS_URL']]])(
  'the documented procedure restores %j from a dump, and brings back nothing that was forgotten',
  async (restored) => {
    const folder = temporaryFolder();
    const { environment, run } = await installationOn(await newStack('services'));
    const start = () =>
      startService({
        environment,
        embedder: fakeEmbedder('openai:text-embedding-3-small'),
        time: { now: Date.now() },
      });
    const service = await start();
    const things = await populate(service);
    for (const variable of restored)
      postgres('pg_dump', '--format=custom', `--file=${join(folder, variable)}`, environment[variable]);
    await forgetThings(service, things);
    await service.history('Lyon', { userId: 'kept' });
    await service.close();

    const journal = join(folder, 'journal.jsonl');
    expect((await run(['backup', '--data', join(folder, 'data.db')])).stderr).toMatch(
      /in PostgreSQL. Use pg_dump/,
    );
    expect((await run(['backup', '--journal', journal])).code).toBe(0);
    for (const variable of restored)
      postgres(
        'pg_restore',
        '--clean',
        '--if-exists',
        '--single-transaction',
        `--dbname=${environment[variable]}`,
        join(folder, variable),
      );
    expect((await run(['restore'])).stderr).toMatch(/Give the newest journal/);
    expect(await run(['restore', '--journal', journal])).toMatchObject({ code: 0 });
    // The replay leaves its marks of removal, and nothing else.
    const cache = environment.MEMVEIL_CACHE_URL;
    for (const key of await keysInRedis(cache))
      expect(await callRedis(cache, 'HKEYS', key)).toEqual(['removed']);
    await expectStillForgotten(await start(), things);
  },
);

import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { builtFile } from '../../src/platform/built-file.js';
import { temporaryFolder } from '../support/files.js';
import { DESK } from '../support/layers.js';
import { startService } from '../support/service.js';

const STEP = /^```sh\n([^]*?)```(?:\n\n```\n([^]*?)```)?/gm;

/** On the page, "…" stands for an id or a date, and the columns are narrower. */
function patternOf(line: string) {
  const words = line
    .trim()
    .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
    .split(/ +/);
  return new RegExp(`^${words.join(' +').replaceAll('…', '.*')}`, 'm');
}

it(
  'each command of "Answer a privacy request" runs, and prints what the page shows',
  { timeout: 180_000 },
  async () => {
    const service = await startService({ time: { now: Date.now() } });
    const odile = { userId: 'u-42' };
    await service.remember('My name is Odile Marchand and my email is odile@example.org', odile);
    await service.remember('Ring +33 6 12 34 56 78, or write to ingrid@example.org', odile);
    await service.remember('Sounds impatient', { ...odile, private: true });
    await service.remember('Please copy in odile@example.org', { userId: 'u-77' });
    await service.remember('Escalate complaints to odile@example.org', DESK);
    const { id: MEMORY_ID } = await service.remember('I live in Lyon', { userId: 'u-77' });

    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'requests.csv'), 'userId,reference\nu-77,DSR-1884\n');
    const settings = { MEMVEIL_DATA_DIR: service.dataDir, MEMVEIL_EMBEDDER: 'none', MEMVEIL_TAGGER: 'none' };
    const env = {
      PATH: process.env.PATH,
      NODE: process.execPath,
      MAIN: builtFile('cli/main.js'),
      MEMORY_ID,
      ...settings,
    };
    const prelude = 'set -e; exec 2>&1; memveil() { "$NODE" "$MAIN" "$@"; }\n';
    for (const [, commands, shown = ''] of readFileSync('docs/privacy-requests.md', 'utf8').matchAll(STEP)) {
      // The reader copies the hold's id from the list.
      const script = commands.replace('"$HOLD_ID"', `"$(memveil holds list | tail -1 | cut -d' ' -f1)"`);
      const { stdout } = await promisify(execFile)('bash', ['-c', prelude + script], { cwd, env });
      for (const line of shown.split('\n').filter(Boolean)) expect(stdout).toMatch(patternOf(line));
    }

    const report = readdirSync(join(cwd, 'reply')).find((name) => name.endsWith('.html'));
    const html = readFileSync(join(cwd, 'reply', report), 'utf8');
    expect(
      ['odile@example.org', '+33 6 12 34 56 78', 'ingrid@', 'impatient'].map((text) => html.includes(text)),
    ).toEqual([true, true, false, false]);
    expect(readFileSync(join(cwd, 'june.csv'), 'utf8')).toContain('\r\n"2026-06",3,');
    expect((await service.ok('GET', '/people')).items).toEqual([]);
  },
);

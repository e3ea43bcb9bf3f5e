import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DEFAULT_LIFETIMES } from '../../src/domain/retention.js';
import type { Dialogue } from '../../src/eval/data-set.js';
import { load, type Origin } from '../../src/eval/load.js';
import { DAY } from '../../src/platform/time.js';
import { readSettings } from '../../src/settings/settings.js';
import { inheritedEnvironment } from '../support/environment.js';
import { withFolder } from '../support/files.js';
import { storeOn, withServer } from '../support/server.js';

/** Runs `work` on a copy of a stored set, which it may write to. */
export type WithCopy = <T>(work: (dataDir: string, origins: Map<string, Origin>) => Promise<T>) => Promise<T>;

/** An older folder is about to lose its transient messages. */
const LONGEST_KEPT = DEFAULT_LIFETIMES.transient - DAY;

/** Stores the dialogues through the HTTP API, unless BENCH_DATA_DIR has them from an earlier run. */
export function withStored<T>(
  name: string,
  dialogues: readonly Dialogue[],
  work: (withCopy: WithCopy) => Promise<T>,
): Promise<T> {
  return withFolder(async (temporary) => {
    const root = resolve(process.env['INIT_CWD'] ?? '.', process.env['BENCH_DATA_DIR'] || temporary);
    const folder = join(root, `${name}-${fingerprintOf(dialogues)}`);
    const [dataDir, originsFile] = [join(folder, 'data'), join(folder, 'origins.json')];

    const storedAt = statSync(originsFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - storedAt < LONGEST_KEPT) console.error(`${name}: reusing ${folder}`);
    else {
      console.error(`${name}: storing ${dialogues.flatMap(({ turns }) => turns).length} messages`);
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder, { recursive: true });
      const { origins } = await withServer({ MEMVEIL_DATA_DIR: dataDir }, (server) =>
        load(storeOn(server), dialogues),
      );
      // It is written last, so a run that broke off is not reused.
      writeFileSync(originsFile, JSON.stringify([...origins]));
    }

    return work((use) =>
      withFolder((copy) => {
        cpSync(dataDir, copy, { recursive: true });
        return use(copy, new Map(JSON.parse(readFileSync(originsFile, 'utf8')) as [string, Origin][]));
      }),
    );
  });
}

/** Of the messages, and of the models that decide what is stored. */
function fingerprintOf(dialogues: readonly Dialogue[]): string {
  const { embedder, tagger } = readSettings(inheritedEnvironment()).models;
  const messages = dialogues.map(({ userId, turns }) => [userId, turns]);
  return createHash('sha256')
    .update(JSON.stringify([embedder, tagger, messages]))
    .digest('hex')
    .slice(0, 12);
}

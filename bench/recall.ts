import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { withTemporaryApp } from '../src/cli/temporary-app.js';
import { compare } from '../src/eval/compare.js';
import { generateDialogues } from '../src/eval/generate.js';
import { scoresTable } from '../src/eval/report.js';
import { readSettings } from '../src/settings/settings.js';
import { against } from './recall/against.js';
import { measure, type Measured } from './recall/measure.js';
import { setsIn } from './recall/sets.js';
import { detailsOf, headline } from './recall/tables.js';

const AGAINST = 'against=';
const GENERATED = 'generated';

/** `words` name the sets to run, and with `against=<checkout>` another build to compare the speed with. */
export async function run(path: string, words: string[]): Promise<void> {
  if (!existsSync(path)) refuse(`There is no folder or file ${path}.`);
  const sets = setsIn(path);
  const known = [...sets.map(({ name }) => name), GENERATED];
  const named = words.filter((word) => !word.startsWith(AGAINST));
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined) refuse(`There is no set "${unknown}". The sets are: ${known.join(', ')}.`);
  const byDefault = statSync(path).isFile() ? ['locomo', GENERATED] : known;
  const chosen = words.length > 0 ? named : byDefault;

  const checkout = words.find((word) => word.startsWith(AGAINST))?.slice(AGAINST.length);
  if (checkout !== undefined) {
    const cli = resolve(process.env['INIT_CWD'] ?? '.', checkout, 'dist/cli/main.js');
    const locomo = sets.find(({ name }) => name === 'locomo')?.file ?? path;
    for (const file of [cli, locomo]) if (!existsSync(file)) refuse(`The comparison needs ${file}.`);
    await against(cli, locomo);
  }

  const results: Measured[] = [];
  for (const set of sets.filter(({ name }) => chosen.includes(name))) {
    if (existsSync(set.file)) results.push(await measure(set));
    else console.log(`Skipped ${set.name}: there is no ${set.file}.\n`);
  }
  if (results.length > 0) console.log([headline(results), ...results.flatMap(detailsOf)].join('\n'));
  if (chosen.includes(GENERATED)) await generated();
}

async function generated(): Promise<void> {
  const options = { topK: 10, maxTokens: 1500, window: 20, sweep: false };
  const { systems } = await withTemporaryApp(readSettings(process.env), ({ services }) =>
    compare(services, generateDialogues(1, 10), options),
  );
  console.log(`Ten generated dialogues of 50 steps:\n\n${scoresTable(systems, options.topK)}`);
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

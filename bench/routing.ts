import { join } from 'node:path';
import { withTemporaryApp } from '../src/cli/temporary-app.js';
import { RecallRequest } from '../src/contract/recall.js';
import { mean } from '../src/eval/measures.js';
import { percent, table } from '../src/eval/report.js';
import { caller } from '../src/eval/systems.js';
import { recall } from '../src/router/recall.js';
import type { Services } from '../src/services.js';
import { readSettings } from '../src/settings/settings.js';
import { linesOf } from './support/files.js';

interface Row {
  query: string;
  route: string;
}

const rowsOf = <T>(path: string | URL): T[] => linesOf(path).map((line) => JSON.parse(line) as T);
const own = (file: string): URL => new URL(`data/${file}`, import.meta.url);
const share = <T>(items: readonly T[], test: (item: T) => boolean): string =>
  percent(mean(items.map((item) => Number(test(item)))));

export async function run(folder: string): Promise<void> {
  const sets = {
    en: rowsOf<Row>(join(folder, 'routing-en.jsonl')),
    ...Object.fromEntries(
      ['ru', 'ru-second', 'fr'].map((name) => [name, rowsOf<Row>(own(`routing-${name}.jsonl`))]),
    ),
  };

  const rows = await withTemporaryApp(readSettings(process.env), async ({ services }) => {
    const found: string[][] = [];
    for (const [setUp, used] of Object.entries({
      default: services,
      'no model': { ...services, encoder: null, tagger: null },
    }))
      for (const [name, set] of Object.entries(sets))
        found.push([name, setUp, ...(await measureRouting(used, set))]);
    return found;
  });
  console.log(
    table([['queries', 'set-up', 'starved %', 'skipped %', 'right store %', 'calibration error %'], ...rows]),
  );
}

/** Asked for a user of whom nothing is stored, so that the query alone decides. */
async function measureRouting(services: Services, set: readonly Row[]): Promise<string[]> {
  const judged = [];
  for (const { query, route } of set)
    judged.push({
      route,
      ...(await recall(services, caller, RecallRequest.parse({ userId: 'nobody', query }))).route,
    });
  const needing = judged.filter(({ route }) => route !== 'none');
  const idle = judged.filter(({ route }) => route === 'none');
  const labelled = judged.filter(({ route }) => route !== 'any_memory');
  return [
    share(needing, ({ intent }) => intent === 'none'),
    share(idle, ({ intent }) => intent === 'none'),
    share(
      labelled.filter(({ route }) => route !== 'none'),
      ({ intent, route }) => intent === route,
    ),
    percent(
      calibrationError(
        labelled.map(({ confidence, intent, route }) => ({ confidence, right: intent === route })),
      ),
    ),
  ];
}

/** The mean gap between confidence and accuracy, over ten bands of confidence. */
function calibrationError(guesses: readonly { confidence: number; right: boolean }[]): number {
  const gaps = Array.from({ length: 10 }, (_, band) => {
    const inBand = guesses.filter(({ confidence }) => Math.min(9, Math.floor(confidence * 10)) === band);
    return Math.abs(inBand.reduce((sum, { confidence, right }) => sum + confidence - Number(right), 0));
  });
  return gaps.reduce((sum, gap) => sum + gap) / guesses.length;
}

import { LIMITS } from '../src/domain/limits.js';
import { table } from '../src/eval/report.js';
import { createModels } from '../src/models/models.js';
import type { Tagger } from '../src/models/tagger.js';
import { readSettings } from '../src/settings/settings.js';
import { detect } from '../src/vault/tokens/masking.js';
import { DEFAULT_POLICY as policy } from '../src/policy/policy.js';
import { categoriesTable } from './pii/categories.js';
import { HOSTILE_PIECES } from './pii/hostile.js';
import { ownSourceLine } from './pii/own-source.js';
import { runPresidio, type Results } from './pii/presidio.js';
import { score, type Row } from './pii/score.js';
import { readSets } from './pii/sets.js';

import { timed } from './support/timing.js';

export async function run(folder: string): Promise<void> {
  const sets = readSets(folder);
  const texts = Object.fromEntries(
    Object.entries(sets).map(([name, rows]) => [name, rows.map(({ text }) => text)]),
  );
  const models = createModels(readSettings({ ...process.env, MEMVEIL_EMBEDDER: 'none' }).models, Date.now);
  await models.start();
  const { tagger, encoder } = models;
  try {
    if (models.problems().length > 0 || !encoder)
      throw new Error(`The default set-up is needed. ${models.problems().join(' ')}`);
    // With no model first, so that it meets each text with no word of it cached.
    const systems = new Map([
      ['no model', await runOurs(texts, null)],
      ['default', await runOurs(texts, tagger)],
    ]);
    try {
      systems.set('Presidio', runPresidio(texts));
    } catch (error) {
      console.error(`Presidio was not run: ${error instanceof Error ? error.message : ''}\n`);
    }
    console.log(scoresTable(sets, systems));
    console.log(await categoriesTable(encoder));
    console.log(await ownSourceLine(tagger));
    await measureGrowth(Object.values(texts).flat().join('\n'), tagger);
  } finally {
    await models.close();
  }
}

function scoresTable(sets: Record<string, Row[]>, systems: ReadonlyMap<string, Results>): string {
  const totalMs = (results: Results): number => Object.values(results).reduce((sum, { ms }) => sum + ms, 0);
  const presidio = systems.get('Presidio');
  const each = (cell: (results: Results) => string): string[] => [...systems.values()].map(cell);
  return table([
    ['recall / precision', ...systems.keys()],
    ...Object.entries(sets).map(([name, rows]) => [
      name,
      ...each((results) => {
        const { recall, precision } = score(rows, results[name]?.spans ?? []);
        return `${recall.toFixed(1)} / ${precision.toFixed(1)}`;
      }),
    ]),
    ['seconds', ...each((results) => (totalMs(results) / 1000).toFixed(1))],
    [
      'as fast as Presidio',
      ...each((results) => (presidio ? `${(totalMs(presidio) / totalMs(results)).toFixed(1)} times` : '')),
    ],
  ]);
}

async function runOurs(sets: Record<string, string[]>, tagger: Tagger | null): Promise<Results> {
  await detect(['Warm up with Anna at anna@example.org, и с Анной'], { policy, tagger });
  const results: Results = {};
  for (const [name, texts] of Object.entries(sets)) {
    const { result: spans, ms } = await timed(() => detect(texts, { policy, tagger }));
    results[name] = { spans, ms };
  }
  return results;
}

/** Linear time makes a text four times as long take four times as long. */
async function measureGrowth(prose: string, head: Tagger | null): Promise<void> {
  async function fastest(piece: string, length: number, tagger: Tagger | null = null): Promise<number> {
    const text = piece.repeat(Math.ceil(length / piece.length)).slice(0, length);
    const times: number[] = [];
    for (let i = 0; i < 3; i++) times.push((await timed(() => detect([text], { policy, tagger }))).ms);
    return Math.min(...times);
  }

  const rows: { name: string; ms: number; ratio: number }[] = [];
  for (const piece of [prose.slice(0, LIMITS.textLength / 4), ...HOSTILE_PIECES]) {
    const ms = await fastest(piece, LIMITS.textLength);
    rows.push({
      name: rows.length === 0 ? 'prose' : JSON.stringify(piece),
      ms,
      ratio: ms / (await fastest(piece, LIMITS.textLength / 4)),
    });
  }
  const short = prose.slice(0, LIMITS.textLength / 16);
  const growth =
    (await fastest(short, LIMITS.textLength / 4, head)) / (await fastest(short, short.length, head));
  console.log(`With the head, prose four times as long takes ${growth.toFixed(1)} times as long.\n`);
  const [ordinary, ...hostile] = rows;
  const shown = new Set([
    ordinary,
    ...hostile.toSorted((a, b) => b.ms - a.ms).slice(0, 3),
    ...hostile.toSorted((a, b) => b.ratio - a.ratio).slice(0, 3),
  ]);
  console.log(`Prose, and the slowest and the steepest of ${hostile.length} hostile texts, with no model:\n`);
  console.log(
    table([
      ['text', `ms for ${LIMITS.textLength} characters`, 'against a quarter of it'],
      ...[...shown].flatMap((row) =>
        row ? [[row.name, row.ms.toFixed(0), `${row.ratio.toFixed(1)} times`]] : [],
      ),
    ]),
  );
}

import { percent, table } from '../../src/eval/report.js';
import { categorise } from '../../src/models/categories.js';
import type { HeadEncoder } from '../../src/models/embedder.js';
import { composeMasked } from '../../src/vault/passages.js';
import { linesOf } from '../support/files.js';
import { LANGUAGES } from './sets.js';

/** Recall is the share of labels that are given, and precision the share of given ones that are right. */
export async function categoriesTable(encoder: HeadEncoder): Promise<string> {
  const judged: { language: string; truth: string[]; given: string[] }[] = [];
  for (const language of LANGUAGES) {
    const rows = linesOf(new URL(`../data/categories-blind-${language}.tsv`, import.meta.url)).map((line) =>
      line.split('\t'),
    );
    const read = await categorise(
      encoder,
      rows.map(([, text = '']) => composeMasked(text)),
    );
    for (const [i, [label = '']] of rows.entries())
      judged.push({
        language,
        truth: label === 'none' ? [] : label.split(','),
        given: read[i]!.categories,
      });
  }
  const cells = [...LANGUAGES, 'all'].map((name) => {
    const own = judged.filter(({ language }) => name === 'all' || language === name);
    const right = own.flatMap(({ truth, given }) => given.filter((label) => truth.includes(label))).length;
    const [labelled, given] = [own.flatMap(({ truth }) => truth), own.flatMap((row) => row.given)];
    return `${percent(right / labelled.length)} / ${percent(right / given.length)}`;
  });
  return table([
    ['special categories, blind', ...LANGUAGES, 'all'],
    ['recall / precision', ...cells],
  ]);
}

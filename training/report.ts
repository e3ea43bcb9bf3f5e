import { mean } from '../src/eval/measures.js';
import { percent, table } from '../src/eval/report.js';
import type { Layer, Odds } from '../src/models/heads.js';
import { groupBy } from '../src/platform/lists.js';
import { recallAt, type RankingSample } from './fit-ranker.js';

export interface Guess<Label extends string> {
  labels: readonly Label[];
  odds: Odds<Label>;
}

/** For each label, how many of its examples get it, and how often it is right when it is given. */
export function headTable<Label extends string>(
  name: string,
  labels: readonly Label[],
  guesses: readonly Guess<Label>[],
): string {
  const chosen = ({ odds }: Guess<Label>): Label => labels.reduce((a, b) => (odds[b] > odds[a] ? b : a));
  const rows = labels.map((label) => {
    const own = guesses.filter((guess) => guess.labels.length === 1 && guess.labels[0] === label);
    const given = guesses.filter((guess) => chosen(guess) === label);
    return [
      label,
      String(own.length),
      percent(mean(own.map((guess) => Number(chosen(guess) === label)))),
      percent(mean(given.map((guess) => Number(guess.labels.includes(label))))),
    ];
  });
  return table([[`${name} head`, 'examples', 'recall %', 'precision %'], ...rows]);
}

/** `rankerFor` must give one that has not seen the sample. */
export function rankerTable(
  samples: readonly RankingSample[],
  rankerFor: (sample: RankingSample) => Layer,
): string {
  const groups = groupBy(
    samples,
    ({ style, byMeaning, withHeads }) =>
      `${style}, ${byMeaning ? 'vectors' : 'no vectors'}, ${withHeads ? 'heads' : 'no heads'}`,
  );
  const rows = [...groups].map(([name, own]) => [
    name,
    String(own.length),
    ...[5, 10, 20, Infinity].map((count) =>
      percent(mean(own.map((sample) => recallAt(count, rankerFor(sample), sample)))),
    ),
  ]);
  return table([
    ['ranker', 'questions', 'recall@5 %', '@10', '@20', 'among the candidates'],
    ...rows.toSorted(([a = ''], [b = '']) => a.localeCompare(b)),
  ]);
}

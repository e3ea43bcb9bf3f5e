import type { Outcome } from '../../src/eval/judge.js';
import { percent, table } from '../../src/eval/report.js';
import { scoresOf } from '../../src/eval/scores.js';
import { distinct } from '../../src/platform/lists.js';
import type { Measured } from './measure.js';

type Label = (outcome: Outcome) => string | undefined;

export function headline(results: readonly Measured[]): string {
  const baselines = distinct(results.flatMap((result) => Object.keys(result.baselines)));
  const rows = results.map((result) => [
    `${result.set.name}, ${measureOf(result)}`,
    ...figuresOf(result),
    scoresOf(result.memveil).medianMs.toFixed(1),
  ]);
  return table([['set', 'questions', 'memveil', ...baselines, 'median ms'], ...rows]);
}

export function detailsOf(result: Measured): string[] {
  const byKind = tableBy('kind', result, ({ question }) => question.kind);
  return isTalk(result) ? [tableBy('language', result, ({ language }) => language), byKind] : [byKind];
}

function tableBy(title: string, result: Measured, labelOf: Label): string {
  const labels = distinct(result.memveil.flatMap((outcome) => labelOf(outcome) ?? [])).toSorted();
  const groups = labels.map((label) => [label, only(result, (each) => labelOf(each) === label)] as const);
  return table([
    [
      `${result.set.name} by ${title}, ${measureOf(result)}`,
      'questions',
      'memveil',
      ...Object.keys(result.baselines),
      ...(isTalk(result) ? ['stale', 'starved', 'empty need, no memories %'] : []),
    ],
    ...[...groups, ['all', result] as const].map(([label, group]) => [
      label,
      ...figuresOf(group),
      ...(isTalk(result) ? failuresOf(group) : []),
    ]),
  ]);
}

function only({ set, memveil, baselines }: Measured, keeps: (outcome: Outcome) => boolean): Measured {
  const kept = Object.entries(baselines).map(([name, outcomes]) => [name, outcomes.filter(keeps)] as const);
  return { set, memveil: memveil.filter(keeps), baselines: Object.fromEntries(kept) };
}

/** How many questions count, and each system's figure. */
function figuresOf(result: Measured): string[] {
  const counted = result.memveil.filter(
    ({ verdict, evidenceListed }) => (isTalk(result) ? verdict : evidenceListed) !== undefined,
  );
  const figures = [result.memveil, ...Object.values(result.baselines)]
    .map(scoresOf)
    .map(({ need, evidenceRecall }) => percent(isTalk(result) ? need.right : evidenceRecall));
  return [String(counted.length), ...figures];
}

function failuresOf({ memveil }: Measured): string[] {
  const { need, silent } = scoresOf(memveil);
  return [String(need.stale), String(need.starved), percent(silent)];
}

function isTalk({ set }: Measured): boolean {
  return set.setting.topK === undefined;
}

function measureOf(result: Measured): string {
  return isTalk(result) ? 'right %' : `recall@${result.set.setting.topK} %`;
}

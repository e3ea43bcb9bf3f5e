import type { AnswerScores } from './answers.js';
import type { Scores } from './scores.js';
import { recommend, TOLERANCE, type SweepRow } from './sweep.js';

export function percent(share: number): string {
  return Number.isNaN(share) ? 'n/a' : (100 * share).toFixed(1);
}

export function scoresTable(results: Readonly<Record<string, Scores>>, topK: number): string {
  return table([
    [
      'system',
      `evidence recall@${topK} %`,
      'answer in context %',
      'stale %',
      'leaks',
      'context % of transcript',
      'median ms',
      'p99 ms',
    ],
    ...Object.entries(results).map(
      ([name, { evidenceRecall, current, stale, leaks, contextShare, medianMs, p99Ms }]) => [
        name,
        ...[evidenceRecall, current, stale].map(percent),
        String(leaks),
        percent(contextShare),
        medianMs.toFixed(1),
        p99Ms.toFixed(1),
      ],
    ),
  ]);
}

export function needsTable(results: Readonly<Record<string, Scores>>): string {
  const rows = Object.entries(results).map(([name, { need, silent }]) => [
    name,
    percent(need.right),
    String(need.stale),
    String(need.starved),
    percent(silent),
  ]);
  return table([
    ['questions with a need', 'right %', 'stale', 'starved', 'empty need, no memories %'],
    ...rows,
  ]);
}

export function sweepTable(rows: readonly SweepRow[]): string {
  const chosen = recommend(rows);
  const cells = rows.map(({ topK, maxTokens, found, meanTokens }) => [
    String(topK ?? 'none'),
    String(maxTokens),
    percent(found),
    meanTokens.toFixed(0),
  ]);
  const advice = chosen
    ? `Recommended: ${chosen.topK === null ? 'no topK' : `topK ${chosen.topK}`} and maxTokens ${chosen.maxTokens}. ` +
      `It finds ${percent(chosen.found)}% with ${chosen.meanTokens.toFixed(0)} tokens, the fewest within ${100 * TOLERANCE} points of the best.`
    : 'No setting is recommended: no context held the "need", "evidence" or "answer" of a question.';
  return `${table([['topK', 'maxTokens', 'found in context %', 'mean tokens'], ...cells])}\n${advice}`;
}

export function answersTable(results: Readonly<Record<string, AnswerScores>>): string {
  const rows = Object.entries(results).map(([name, { accuracy, groundedness }]) => [
    name,
    percent(accuracy),
    percent(groundedness),
  ]);
  return table([['answers', 'accuracy %', 'groundedness %'], ...rows]);
}

/** A Markdown table. The first row is the header. */
export function table([header = [], ...body]: readonly (readonly string[])[]): string {
  const widths = header.map((cell, column) =>
    Math.max(cell.length, ...body.map((row) => row[column]?.length ?? 0)),
  );
  const line = (row: readonly string[]): string =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |\n`;
  return [header, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('');
}

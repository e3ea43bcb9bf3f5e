import type { AnswerScores } from './answers.js';
import type { Scores } from './evaluate.js';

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

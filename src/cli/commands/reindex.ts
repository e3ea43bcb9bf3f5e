import type { Command } from 'commander';
import { SetupError } from '../../domain/errors.js';
import { reindex } from '../../memory/reindex.js';
import { EXIT, print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

export function reindexCommand(program: Command): void {
  subcommand(
    program,
    'reindex',
    'rebuild the graph and the vectors from the ledger',
    'memveil reindex',
  ).action(async (options: OutputOptions) => {
    const result = await withApp('rebuild', async ({ parts }) => {
      await parts.embedder?.start(progressBar());
      const problem = parts.embedder?.problem();
      if (problem) throw new SetupError(problem);
      return { ...(await reindex(parts, progressBar())), problem: parts.embedder?.problem() ?? null };
    });
    const rest =
      result.remaining > 0
        ? ` ${result.remaining} remain: run it again to go on. ${result.problem ?? ''}`
        : '';
    print(options, result, `Indexed ${result.indexed} records.${rest}`);
    if (result.remaining > 0) process.exitCode = EXIT.unfinished;
  });
}

import type { Command } from 'commander';
import { sweep } from '../../forget/sweep.js';
import { EXIT, print, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

export function sweepCommand(program: Command): void {
  subcommand(
    program,
    'sweep',
    'purge what has expired, and finish open erasures',
    'memveil sweep --json',
  ).action(async (options: OutputOptions) => {
    const report = await withApp('existing', ({ parts }) => sweep(parts));
    const { removed, erasures, failed } = report;
    print(
      options,
      report,
      `Removed ${removed.memories} memories, ${removed.facts} facts, ${removed.vectors} vectors and ${removed.values} vault values. ` +
        `Erasures: ${erasures.completed} completed, ${erasures.pending} pending. Spaces that failed: ${failed}.`,
    );
    if (failed + erasures.pending > 0) process.exitCode = EXIT.unfinished;
  });
}

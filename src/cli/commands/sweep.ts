import type { Command } from 'commander';
import { consolidateDue } from '../../consolidation/consolidate.js';
import { sweep } from '../../forget/sweep.js';
import { sendAllWebhooks } from '../../webhooks/send.js';
import { EXIT, print, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

export function sweepCommand(program: Command): void {
  subcommand(
    program,
    'sweep',
    'purge expired records, finish open erasures and deletions, and do the consolidations and webhooks that are due',
    'memveil sweep --json',
  ).action(async (options: OutputOptions) => {
    const report = await withApp('existing', async ({ services }) => ({
      ...(await sweep(services)),
      consolidated: await consolidateDue(services),
      webhooks: await sendAllWebhooks(services),
    }));
    const { removed, summaries, consolidated, erasures, deletions, webhooks, behind, failed } = report;
    print(
      options,
      report,
      [
        `Removed ${removed.memories} memories, ${removed.facts} facts, ${removed.others} other records, ${removed.vectors} vectors, ${removed.values} vault values and ${removed.auditEntries} audit entries.`,
        `Wrote ${summaries} summaries, and consolidated ${consolidated} spaces. Erasures: ${erasures.completed} completed, ${erasures.pending} pending. Spaces that failed: ${failed}.`,
        `Deletions: ${deletions.completed} completed, ${deletions.pending} pending. Webhooks: ${webhooks.delivered} delivered, ${webhooks.failed} failed.`,
        behind.records === 0
          ? 'Nothing is overdue.'
          : `${behind.records} records still await purging, the oldest for ${behind.seconds} seconds.`,
      ].join('\n'),
    );
    if (failed + erasures.pending + deletions.pending > 0) process.exitCode = EXIT.unfinished;
  });
}

import { InvalidArgumentError, Option, type Command } from 'commander';
import type { z } from 'zod';
import { systemCaller } from '../../auth/permissions.js';
import { CallerId, Name } from '../../contract/common.js';
import { RecallRequest } from '../../contract/recall.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { MEMORY_RETENTIONS } from '../../domain/retention.js';
import { checkFile, importFile, type FileOptions, type Target } from '../../import/import.js';
import { DATE_ORDERS } from '../../import/read/dates.js';
import { FORMATS } from '../../import/read/items.js';
import type { Summary } from '../../import/report.js';
import { readSettings } from '../../settings/settings.js';
import { inspectInstallation } from '../../stores/installation.js';
import { describeProblem, describeSummary } from '../describe-import.js';
import { encodingOption } from '../input.js';
import { EXIT, print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp, withStores } from '../with-app.js';

interface Options extends OutputOptions, FileOptions {
  tenant: string;
  dryRun?: boolean;
}

const EXIT_CODES = `
Exit codes:
  0  every row was imported, was there already, or is of a kind that is left out
  1  the file was refused, or the import broke off
  2  the command was not understood
  3  some rows were rejected, or an index is still behind`;

export function importCommand(program: Command): void {
  subcommand(
    program,
    'import <file>',
    "store chat history (JSONL, JSON or CSV), mem0's list of memories, or memveil's own export",
    'memveil import chats.csv --time-zone Europe/Paris --dry-run',
  )
    .option(
      '--user <id>',
      'for rows that name no user; for an export, in place of its own',
      checkedBy(CallerId),
    )
    .option('--session <id>', 'for rows that name no session', checkedBy(CallerId))
    .option('--agent <name>', 'for rows that name no agent (default: "import")', checkedBy(Name))
    .option('--tenant <name>', "the users' tenant", checkedBy(Name), DEFAULT_TENANT)
    .addOption(
      new Option('--retention <class>', 'in place of the one that is inferred').choices(MEMORY_RETENTIONS),
    )
    .addOption(new Option('--format <format>', 'in place of the one that the content shows').choices(FORMATS))
    .addOption(encodingOption())
    .addOption(
      new Option('--date-order <order>', 'whether 03/04/2026 has the day or the month first').choices(
        DATE_ORDERS,
      ),
    )
    .option(
      '--time-zone <zone>',
      'of times that name none (default: "UTC")',
      checkedBy(RecallRequest.shape.timeZone),
    )
    .option('--dry-run', 'only show what would be stored')
    .addHelpText('after', EXIT_CODES)
    .action(async (path: string, options: Options) => {
      const { tenant, dryRun = false } = options;
      const file = checkFile(path, options, console.error);
      const progress = progressBar();
      const label = dryRun ? 'checking' : 'importing';
      const work: Work = (target) =>
        importFile(file, target, systemCaller('cli', tenant), {
          // On a terminal it takes the line of the progress bar.
          onProblem: (problem) =>
            console.error(`${process.stderr.isTTY ? '\r\u001b[K' : ''}${describeProblem(problem)}`),
          // The last step is shown when the indexes have caught up.
          onProgress: (rows) => progress(label, Math.min(rows, file.rows - 1), file.rows),
        });
      const summary = await (dryRun ? withoutWriting(tenant, work) : withWriting(work));
      if (summary.stopped === null) progress(label, file.rows, file.rows);
      print(options, { dryRun, ...summary }, describeSummary(summary, dryRun));
      if (summary.stopped !== null) process.exitCode = EXIT.failed;
      else if (summary.rejected > 0 || summary.pending !== null) process.exitCode = EXIT.unfinished;
    });
}

function checkedBy(schema: z.ZodType<string>): (value: string) => string {
  return (value) => {
    const fault = schema.safeParse(value).error?.issues[0]?.message;
    if (fault !== undefined) throw new InvalidArgumentError(`It ${fault}.`);
    return value;
  };
}

type Work = (target: Target) => Promise<Summary>;

/** Importing is often the first thing that is done, so it sets up an installation where there is none. */
async function withWriting(work: Work): Promise<Summary> {
  return withApp('create', async ({ services, models }) => {
    await models.start(progressBar());
    for (const line of models.describe()) if (line.startsWith('WARNING')) console.error(line);
    return work({ dryRun: false, services });
  });
}

/** It loads no model, and makes neither an installation nor a tenant's key. */
async function withoutWriting(tenant: string, work: Work): Promise<Summary> {
  const { established } = await withStores(readSettings(process.env), inspectInstallation);
  if (!established) return work({ dryRun: true, services: null });
  return withApp('existing', async ({ services, keyring }) =>
    work({ dryRun: true, services: (await keyring.find({ kind: 'tenant', id: tenant })) ? services : null }),
  );
}

import { Option, type Command } from 'commander';
import { systemCaller } from '../../auth/permissions.js';
import { CallerId, Name } from '../../contract/common.js';
import { DEFAULT_TENANT } from '../../domain/access.js';
import { MEMORY_RETENTIONS } from '../../domain/retention.js';
import { checkFile, importFile, type FileOptions, type Target } from '../../import/import.js';
import { FORMATS } from '../../import/read/items.js';
import type { Summary } from '../../import/report.js';
import { readSettings } from '../../settings/settings.js';
import { inspectInstallation } from '../../stores/installation.js';
import { describeProblem, describeSummary } from '../describe-import.js';
import { encodingOption } from '../input.js';
import { checkedBy, dateOrderOption, timeZoneOption } from '../options.js';
import { EXIT, print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp, withStores } from '../with-app.js';

interface Options extends OutputOptions, FileOptions {
  tenant: string;
  dryRun?: boolean;
}

const EXIT_CODES = `
Exit codes:
  0  every row was imported, was there already, or is of a kind that is never imported
  1  the file was refused, or the import was interrupted
  2  the command was not understood
  3  some rows were rejected, or an index is still behind`;

export function importCommand(program: Command): void {
  subcommand(
    program,
    'import <file>',
    'import chat history (JSONL, JSON, CSV, or the zip of a ChatGPT or Claude export), a mem0 memory list, or a memveil export',
    'memveil import chats.csv --time-zone Europe/Paris --dry-run',
  )
    .option(
      '--user <id>',
      'the user for rows that name none; with a memveil export, the user to import it as',
      checkedBy(CallerId),
    )
    .option('--session <id>', 'the session for rows that name none', checkedBy(CallerId))
    .option('--agent <name>', 'the agent for rows that name none (default: "import")', checkedBy(Name))
    .option('--tenant <name>', "the users' tenant", checkedBy(Name), DEFAULT_TENANT)
    .addOption(
      new Option('--retention <class>', 'the retention class of every memory (default: inferred)').choices(
        MEMORY_RETENTIONS,
      ),
    )
    .addOption(
      new Option('--format <format>', "the file's format (default: detected from its content)").choices(
        FORMATS,
      ),
    )
    .addOption(encodingOption())
    .addOption(dateOrderOption())
    .addOption(timeZoneOption())
    .option('--dry-run', 'only show what would be stored')
    .addHelpText('after', EXIT_CODES)
    .action(async (path: string, options: Options) => {
      const { tenant, dryRun = false } = options;
      const file = await checkFile(path, options, console.error);
      const progress = progressBar();
      const label = dryRun ? 'checking' : 'importing';
      const work: Work = (target) =>
        importFile(file, target, systemCaller('cli', tenant), {
          // On a terminal, the message overwrites the progress bar.
          onProblem: (problem) =>
            console.error(`${process.stderr.isTTY ? '\r\u001b[K' : ''}${describeProblem(problem)}`),
          // The bar reaches 100% only when the indexes have caught up.
          onProgress: (rows) => progress(label, Math.min(rows, file.rows - 1), file.rows),
        });
      const summary = await (dryRun ? withoutWriting(tenant, work) : withWriting(work));
      if (summary.stopped === null) progress(label, file.rows, file.rows);
      print(options, { dryRun, ...summary }, describeSummary(summary, dryRun));
      if (summary.stopped !== null) process.exitCode = EXIT.failed;
      else if (summary.rejected > 0 || summary.pending !== null) process.exitCode = EXIT.unfinished;
    });
}

type Work = (target: Target) => Promise<Summary>;

/** Creates the installation if there is none, because importing is often a user's first command. */
async function withWriting(work: Work): Promise<Summary> {
  return withApp('create', async ({ services, models }) => {
    await models.start(progressBar());
    for (const line of models.describe()) if (line.startsWith('WARNING')) console.error(line);
    return work({ dryRun: false, services });
  });
}

/** A dry run loads no model, and creates neither an installation nor a tenant's key. */
async function withoutWriting(tenant: string, work: Work): Promise<Summary> {
  const { established } = await withStores(readSettings(process.env), inspectInstallation);
  if (!established) return work({ dryRun: true, services: null });
  return withApp('existing', async ({ services, keyring }) =>
    work({ dryRun: true, services: (await keyring.find({ kind: 'tenant', id: tenant })) ? services : null }),
  );
}

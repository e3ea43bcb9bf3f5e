import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { ExportRequest } from '../../../contract/compliance/export.js';
import { parse } from '../../../contract/parse.js';
import { exportUser } from '../../../people/export.js';
import { asCase, caseFieldsOf, type CaseOptions } from '../../options.js';
import { print, subcommand, warn, writeOut } from '../../output.js';
import { withTenant } from '../../with-app.js';

interface Options extends CaseOptions {
  format: ExportRequest['format'];
  own?: string[];
  hide?: string[];
  out?: string;
  folder?: string;
}

const collect = (value: string, before: string[] | undefined): string[] => [...(before ?? []), value];

export function exportCommand(program: Command): void {
  const description = 'export everything stored about a user, or write a report for them';
  asCase(
    subcommand(program, 'export <userId>', description, 'memveil export u-42 --format html --folder replies'),
  )
    .addOption(
      new Option('--format <format>', 'html is a report for the person; jsonl has everything, unmasked')
        .choices(['jsonl', 'html'])
        .default('jsonl'),
    )
    .option(
      '--own <value>',
      'an identifier that the request named, which the report shows (repeatable)',
      collect,
    )
    .option(
      '--hide <value>',
      "an identifier that is not the person's, which the report hides (repeatable)",
      collect,
    )
    .option('--out <file>', 'write to this file, which only you can read, instead of standard output')
    .addOption(
      new Option('--folder <folder>', 'write there, to a file named for the request and its date').conflicts(
        'out',
      ),
    )
    .action(async (userId: string, options: Options) => {
      const { format, own, hide, out, folder } = options;
      const request = parse(ExportRequest, { userId, format, own, hide, ...caseFieldsOf(options) }, 'userId');
      await withTenant(options.tenant, async (services, caller) => {
        const { name, text, ...about } = await exportUser(services, caller, request);
        const { notice, leftOut } = about;
        if (notice) console.error(notice);
        warn(about);
        const file = folder === undefined ? out : join(folder, `${name}.${format}`);
        await writeOut(file, text);
        if (leftOut && !notice) {
          console.error(
            `Not shown in the report. Identifiers that may be other people's: ${leftOut.maskedValues}. Agents' private records: ${leftOut.privateRecords}. Legal holds: ${leftOut.holds}.`,
          );
        }
        if (folder !== undefined) print(options, { ...about, file }, `Wrote ${file}`);
      });
    });
}

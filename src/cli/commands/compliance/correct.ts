import type { Command } from 'commander';
import { CorrectionRequest } from '../../../contract/compliance/corrections.js';
import { parse } from '../../../contract/parse.js';
import { correctMemory } from '../../../remember/correct.js';
import { asCase, caseFieldsOf, type CaseOptions } from '../../options.js';
import { print, progressBar, quoted, subcommand, warn } from '../../output.js';
import { withTenant } from '../../with-app.js';

interface Options extends CaseOptions {
  user?: string;
  team?: string;
  text: string;
}

export function correctCommand(program: Command): void {
  const example = 'memveil correct 6f1c0a52-… --user u-42 --text "I live in Lille"';
  asCase(
    subcommand(program, 'correct <memoryId>', "replace a memory's text, and forget the old text", example),
  )
    .requiredOption('--text <text>', 'the whole new text')
    .option('--user <userId>', "the memory's user, by id or ref")
    .option('--team <name>', "the memory's team")
    .action(async (id: string, options: Options, command: Command) => {
      const { user: userId, team, text } = options;
      if ((userId ?? team) === undefined) command.error('error: give --user or --team');
      const request = parse(
        CorrectionRequest,
        { userId, team, text, ...caseFieldsOf(options) },
        'the options',
      );
      const correction = await withTenant(options.tenant, async (services, caller, { models }) => {
        await models.start(progressBar());
        for (const line of models.describe()) if (line.startsWith('WARNING')) console.error(line);
        return correctMemory(services, caller, id, request);
      });
      warn(correction);
      const receipt = correction.requestId
        ? `\nFor the receipt, run: memveil requests show ${correction.requestId}`
        : '';
      print(options, correction, `The memory now reads ${quoted(correction.text)}${receipt}`);
    });
}

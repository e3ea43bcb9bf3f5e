import { InvalidArgumentError, type Command } from 'commander';
import { LIMITS } from '../../domain/limits.js';
import { compare, type CompareOptions } from '../../eval/compare.js';
import { generateDialogues } from '../../eval/generate.js';
import { readDialogues, type ReadOptions } from '../../eval/read.js';
import { answersTable, needsTable, scoresTable, sweepTable } from '../../eval/report.js';
import { recommend } from '../../eval/sweep.js';
import { SetupError } from '../../platform/errors.js';
import { readSettings } from '../../settings/settings.js';
import { encodingOption } from '../input.js';
import { dateOrderOption, timeZoneOption } from '../options.js';
import { print, subcommand, type OutputOptions } from '../output.js';
import { withTemporaryApp } from '../temporary-app.js';

interface Options extends OutputOptions, ReadOptions, CompareOptions {
  seed: number;
  users: number;
}

export function evalCommand(program: Command): void {
  subcommand(
    program,
    'eval [file]',
    'score recall on your own dialogues, or on generated ones',
    'memveil eval dialogues.jsonl --top-k 5',
  )
    .option('--top-k <n>', 'how many memories to recall for each question', upTo(LIMITS.topK), 10)
    .option(
      '--max-tokens <n>',
      "the budget of each question's context, in model tokens",
      upTo(LIMITS.maxTokens),
      1500,
    )
    .option('--no-sweep', 'do not try other values of topK and maxTokens')
    .option('--window <n>', 'the size of the "last n messages" baseline', upTo(LIMITS.pageSize), 20)
    .option('--seed <n>', 'with no file: the seed of the generated dialogues', upTo(2 ** 31), 1)
    .option('--users <n>', 'with no file: how many users to generate', upTo(10_000), 10)
    .addOption(encodingOption())
    .addOption(dateOrderOption())
    .addOption(timeZoneOption())
    .action(run);
}

async function run(file: string | undefined, options: Options): Promise<void> {
  const dialogues =
    file === undefined
      ? generateDialogues(options.seed, options.users)
      : readDialogues(file, options, console.error);

  const { systems, answers, sweep } = await withTemporaryApp(
    readSettings(process.env),
    async ({ services }) => {
      if (services.embedder?.problem())
        throw new SetupError(
          'The embedder is not available. Set MEMVEIL_EMBEDDER=none to score facts and keywords alone.',
        );
      return compare(services, dialogues, options);
    },
  );

  const questions = dialogues.flatMap((dialogue) => dialogue.questions);
  const sections = [
    `${dialogues.length} users, ${questions.length} questions\n`,
    scoresTable(systems, options.topK),
    questions.some(({ need }) => need) && needsTable(systems),
    Object.keys(answers).length > 0 && answersTable(answers),
    sweep.length > 0 && sweepTable(sweep),
  ];
  const recommended = recommend(sweep) ?? null;
  print(
    options,
    { users: dialogues.length, questions: questions.length, systems, answers, sweep, recommended },
    sections.filter(Boolean).join('\n'),
  );
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
}

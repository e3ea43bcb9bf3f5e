import { InvalidArgumentError, Option, type Command } from 'commander';
import { RecallRequest } from '../../contract/recall.js';
import { LIMITS } from '../../domain/limits.js';
import { compare, type CompareOptions } from '../../eval/compare.js';
import { generateDialogues } from '../../eval/generate.js';
import { readDialogues, type ReadOptions } from '../../eval/read.js';
import { answersTable, needsTable, scoresTable, sweepTable } from '../../eval/report.js';
import { recommend } from '../../eval/sweep.js';
import { DATE_ORDERS } from '../../import/read/dates.js';
import { SetupError } from '../../platform/errors.js';
import { readSettings } from '../../settings/settings.js';
import { encodingOption } from '../input.js';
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
    .option('--top-k <n>', 'how many memories a question gets', upTo(LIMITS.topK), 10)
    .option('--max-tokens <n>', 'how many tokens its context may take', upTo(LIMITS.maxTokens), 1500)
    .option('--no-sweep', 'do not try other values of topK and maxTokens')
    .option('--window <n>', 'how many last messages the window has', upTo(LIMITS.pageSize), 20)
    .option('--seed <n>', 'with no file: the seed of the generated dialogues', upTo(2 ** 31), 1)
    .option('--users <n>', 'with no file: how many to generate', upTo(10_000), 10)
    .addOption(encodingOption())
    .addOption(
      new Option('--date-order <order>', 'whether 03/04/2026 has the day or the month first').choices(
        DATE_ORDERS,
      ),
    )
    .option('--time-zone <zone>', 'of times that name none (default: "UTC")', timeZone)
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

function timeZone(text: string): string {
  const fault = RecallRequest.shape.timeZone.safeParse(text).error?.issues[0]?.message;
  if (fault !== undefined) throw new InvalidArgumentError(`It ${fault}.`);
  return text;
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
}

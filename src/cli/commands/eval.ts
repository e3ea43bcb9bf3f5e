import { InvalidArgumentError, type Command } from 'commander';
import { SetupError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { scoreAnswers, type AnswerScores } from '../../eval/answers.js';
import { evaluate, load, type Scores } from '../../eval/evaluate.js';
import { generateDialogues } from '../../eval/generate.js';
import { readDialogues } from '../../eval/read.js';
import { answersTable, scoresTable } from '../../eval/report.js';
import { lastMessages, plainVectors, router, storeIn } from '../../eval/systems.js';
import { extractWithLlm } from '../../memory/facts/llm-facts.js';
import { readSettings } from '../../settings.js';
import { print, subcommand, type OutputOptions } from '../output.js';
import { withTemporaryApp } from '../temporary-app.js';

interface Options extends OutputOptions {
  topK: number;
  window: number;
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
    .option('--window <n>', 'how many last messages the window has', upTo(LIMITS.pageSize), 20)
    .option('--seed <n>', 'with no file: the seed of the generated dialogues', upTo(2 ** 31), 1)
    .option('--users <n>', 'with no file: how many to generate', upTo(10_000), 10)
    .action(run);
}

async function run(file: string | undefined, options: Options): Promise<void> {
  const dialogues = file === undefined ? generateDialogues(options.seed, options.users) : readDialogues(file);
  const systems: Record<string, Scores> = {};
  const answers: Record<string, AnswerScores> = {};

  await withTemporaryApp(readSettings(process.env), async ({ parts }) => {
    if (parts.embedder?.problem())
      throw new SetupError(
        'The embedder is not available. Set MEMVEIL_EMBEDDER=none to score facts and keywords alone.',
      );
    const loaded = await load(storeIn(parts), dialogues);
    await extractWithLlm(parts);
    const contenders = {
      memveil: router(parts, 'auto'),
      [`last ${options.window} messages`]: lastMessages(parts, options.window),
      ...(parts.embedder && { 'plain vector search': plainVectors(parts) }),
    };
    for (const [name, system] of Object.entries(contenders)) {
      const { scores, asked } = await evaluate(loaded, system, options.topK);
      systems[name] = scores;
      if (!parts.llm || name !== 'memveil') continue;
      answers['with memory'] = await scoreAnswers(parts, parts.llm, asked);
      answers['without memory'] = await scoreAnswers(
        parts,
        parts.llm,
        asked.map((item) => ({ ...item, context: '' })),
      );
    }
  });

  const questions = dialogues.reduce((sum, dialogue) => sum + dialogue.questions.length, 0);
  const tables = [
    scoresTable(systems, options.topK),
    ...(Object.keys(answers).length > 0 ? [answersTable(answers)] : []),
  ];
  print(
    options,
    { users: dialogues.length, questions, systems, answers },
    [`${dialogues.length} users, ${questions} questions\n`, ...tables].join('\n'),
  );
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
}

import { readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';
import type { Dialogue } from '../src/eval/data-set.js';
import { readDialogues } from '../src/eval/read.js';
import { CATEGORY_KINDS, type CategoryKind } from '../src/models/categories.js';
import { lastQuestionIn } from '../src/models/fact-spans.js';
import { QUERY_KINDS, STATEMENT_KINDS, type QueryKind, type StatementKind } from '../src/models/heads.js';
import { SetupError } from '../src/platform/errors.js';
import { groupBy } from '../src/platform/lists.js';
import { readText } from '../src/platform/text-file.js';
import { readMarked, type Marked } from './facts/marked.js';
import type { Frame } from './facts/vary.js';
import { readValues, type ValueExample } from './values/marked.js';

/** Each example is in one of so many parts. What is said of a part is learnt from the others. */
export const FOLDS = 3;

export interface Example<Label extends string> {
  text: string;
  /** Any of these would be right. */
  labels: readonly Label[];
  fold: number;
}

export interface StatementExample extends Example<StatementKind> {
  language: string;
  /** A request for help to which the statement matters. Empty where there is none. */
  request: string;
}

export interface TrainingDialogue extends Dialogue {
  /** The first word of its file's name. */
  style: string;
  fold: number;
}

export interface Examples {
  queries: Example<QueryKind>[];
  statements: StatementExample[];
  dialogues: TrainingDialogue[];
  facts: Marked[];
  frames: Frame[];
  values: ValueExample[];
  categories: Example<CategoryKind>[];
}

const FOLDER = fileURLToPath(new URL('examples', import.meta.url));

export function readExamples(): Examples {
  return {
    queries: filesIn('intents').flatMap((file) => readTable(file, QUERY_KINDS)),
    statements: filesIn('statements').flatMap((file) =>
      readTable(file, STATEMENT_KINDS).map((row) => ({ ...row, language: wordsOf(file).at(-1)! })),
    ),
    dialogues: filesIn('dialogues').flatMap((file) =>
      readDialogues(file).map((dialogue, i) => ({ ...dialogue, style: wordsOf(file)[0]!, fold: i % FOLDS })),
    ),
    facts: filesIn('facts').flatMap((file) => readMarked(file, wordsOf(file).at(-1)!)),
    frames: filesIn('frames').flatMap((file) =>
      readTable(file, ['quoted', 'own']).map((row) => ({ ...row, language: wordsOf(file).at(-1)! })),
    ),
    values: filesIn('values').flatMap((file) => readValues(file, wordsOf(file).at(-1)!)),
    categories: filesIn('categories').flatMap((file) => readTable(file, CATEGORY_KINDS)),
  };
}

/** What the assistant asks in the dialogues, by language. */
export function questionsIn(dialogues: readonly Dialogue[]): Map<string, string[]> {
  return new Map(
    [...groupBy(dialogues, ({ language = 'en' }) => language)].map(([language, own]) => [
      language,
      own
        .flatMap(({ turns }) => turns)
        .flatMap(({ role, content }) => (role === 'assistant' ? (lastQuestionIn(content) ?? []) : [])),
    ]),
  );
}

function filesIn(kind: string): string[] {
  return readdirSync(join(FOLDER, kind))
    .filter((name) => /\.(?:tsv|jsonl|txt)$/.test(name))
    .toSorted()
    .map((name) => join(FOLDER, kind, name));
}

function wordsOf(file: string): string[] {
  return basename(file, extname(file)).split('-');
}

export function readTable<Label extends string>(
  file: string,
  known: readonly Label[],
): (Example<Label> & { request: string })[] {
  const rows = parse<{ record: Record<string, string | undefined>; info: { lines: number } }>(
    readText(file),
    {
      delimiter: '\t',
      columns: true,
      info: true,
      quote: false,
      trim: true,
      skip_records_with_empty_values: true,
      skip_empty_lines: true,
      relax_column_count_less: true,
    },
  );
  return rows.map(({ record: { label = '', text, request = '' }, info }, i) => {
    const given = label.split(/, */);
    const own = given.flatMap((name) => known.find((other) => other === name) ?? []);
    if (own.length < given.length || !text)
      throw new SetupError(
        `${file}, line ${info.lines}: a row is a label (${known.join(', ')}), a tab and a text.`,
      );
    return { text, request, labels: own, fold: i % FOLDS };
  });
}

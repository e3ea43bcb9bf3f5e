/** A program: makes every head and the ranker from the examples. See README.md beside it. */
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { progressBar } from '../src/cli/output.js';
import { SetupError } from '../src/domain/errors.js';
import {
  QUERY_KINDS,
  runHead,
  SALIENCES,
  STATEMENT_KINDS,
  type Head,
  type Layer,
} from '../src/models/heads.js';
import type { HeadEncoder } from '../src/models/embedder.js';
import { ENCODER } from '../src/models/hub/catalog.js';
import { createModels } from '../src/models/models.js';
import { COLUMNS, TRAITS } from '../src/router/ranking/features.js';
import type { RankerWeights } from '../src/router/ranking/ranker.js';
import { readSettings } from '../src/settings.js';
import { composed } from '../src/vault/passages.js';
import { readClinc } from './clinc.js';
import {
  asKeywords,
  queriesIn,
  requestDialogues,
  saliencesIn,
  statementsIn,
  varied,
  withLookups,
} from './derive.js';
import { cached } from './encoder.js';
import { FOLDS, readExamples, type Example } from './examples.js';
import { fitCentre } from './fit-centre.js';
import { fitHead } from './fit-head.js';
import { fitRanker, type RankingSample } from './fit-ranker.js';
import { Random } from './random.js';
import { recordRecalls } from './recalls.js';
import { headTable, rankerTable } from './report.js';

const { values: options } = parseArgs({
  options: {
    clinc: { type: 'string' },
    encoder: { type: 'string', default: ENCODER.name },
    seed: { type: 'string', default: '1' },
  },
});
const seed = Number(options.seed);
const random = new Random(seed);
const folds = Array.from({ length: FOLDS }, (_, fold) => fold);
const inProject = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

const examples = readExamples();
const clinc =
  options.clinc === undefined ? [] : readClinc(resolve(process.env['INIT_CWD'] ?? '.', options.clinc));

const environment = { MEMVEIL_EMBEDDER: 'local', MEMVEIL_EMBEDDER_MODEL: options.encoder };
const models = createModels(readSettings({ ...process.env, ...environment }).models, Date.now);
try {
  const local = models.embedder as HeadEncoder;
  await local.start(progressBar());
  if (local.problem()) throw new SetupError(local.problem()!);
  const encoder = cached(local, inProject(`.cache/training/${options.encoder}.vectors`));

  const encode = (texts: readonly string[]): Promise<Float32Array[]> =>
    encoder.embed(texts.map(composed), 'passage');

  /** The head to ship, and for each fold one that has not seen it. */
  async function train<Label extends string>(
    name: string,
    labels: readonly Label[],
    written: readonly Example<Label>[],
    more: readonly Example<Label>[],
  ): Promise<Head<Label>[]> {
    const all = [...written, ...more];
    const states = await encode(all.map(({ text }) => text));
    const samples = all.map((example, i) => ({
      state: states[i]!,
      labels: example.labels.map((label) => labels.indexOf(label)),
      fold: example.fold,
    }));
    const without = (left: number | undefined): Head<Label> => ({
      encoder: options.encoder,
      labels,
      layers: fitHead(
        samples.filter(({ fold }) => fold !== left),
        labels.length,
        seed,
      ),
    });
    const blind = folds.map(without);
    const guesses = written.map((example, i) => ({
      ...example,
      odds: runHead(blind[example.fold]!, states[i]!),
    }));
    console.log(headTable(name, labels, guesses));
    save(name, without(undefined));
    return blind;
  }

  const queries = [...examples.queries, ...queriesIn(examples)];
  const query = await train('query', QUERY_KINDS, queries, [
    ...clinc,
    ...queries.flatMap((example) => asKeywords(example, random)),
    ...[...examples.queries, ...clinc].map((example) => varied(example, random)),
  ]);
  const statement = await train(
    'statement',
    STATEMENT_KINDS,
    [...examples.statements, ...statementsIn(examples)],
    examples.statements.map((example) => varied(example, random)),
  );

  const salience = await train('salience', SALIENCES, saliencesIn(examples), []);

  const asked = examples.dialogues.flatMap(({ questions }) => questions.map((question) => question.query));
  const centre = fitCentre(
    encoder.model,
    await encode(asked),
    await encode(examples.statements.map(({ text }) => text)),
  );
  save('centre', centre);

  // The ranker must learn how far the heads can be trusted on text that is new to them.
  const chance = new Random(seed);
  const dialogues = [
    ...examples.dialogues.map((dialogue) => withLookups(dialogue, chance)),
    ...requestDialogues(examples, chance),
  ];
  const samples: RankingSample[] = [];
  for (const fold of folds) {
    const heads = { centre, query: query[fold]!, statement: statement[fold]!, salience: salience[fold]! };
    samples.push(
      ...(await recordRecalls(
        dialogues.filter((dialogue) => dialogue.fold === fold),
        encoder,
        heads,
      )),
    );
  }
  samples.push(
    ...(await recordRecalls(
      dialogues.filter((_, i) => i % 2 === 0),
      encoder,
      { centre },
    )),
  );

  const fit = (byMeaning: boolean, left?: number): Layer =>
    fitRanker(
      samples.filter((sample) => sample.byMeaning === byMeaning && sample.fold !== left),
      seed,
    );
  const blind = folds.map((fold) => [fit(false, fold), fit(true, fold)]);
  console.log(rankerTable(samples, ({ fold, byMeaning }) => blind[fold]![Number(byMeaning)]!));
  save('ranker', {
    features: COLUMNS.map(({ name }) => name),
    traits: Object.keys(TRAITS),
    byMeaning: fit(true),
    byWords: fit(false),
  } satisfies RankerWeights);
} finally {
  await models.close();
}

function save(name: string, trained: object): void {
  writeFileSync(inProject(`src/models/trained/${name}.json`), `${JSON.stringify(trained)}\n`);
}

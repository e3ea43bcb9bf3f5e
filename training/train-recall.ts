import type { HeadEncoder } from '../src/models/embedder.js';
import {
  ANSWER_TRAITS,
  QUERY_KINDS,
  runHead,
  SALIENCES,
  STATEMENT_KINDS,
  type Head,
  type Layer,
  type QueryKind,
} from '../src/models/heads.js';
import { COLUMNS, TRAITS } from '../src/router/ranking/features.js';
import type { RankerWeights } from '../src/router/ranking/ranker.js';
import { composeMasked } from '../src/vault/passages.js';
import {
  asKeywords,
  queriesIn,
  requestDialogues,
  saliencesIn,
  statementsIn,
  varied,
  withLookups,
} from './derive.js';
import { FOLDS, type Example, type Examples } from './examples.js';
import { fitAdapter } from './fit-adapter.js';
import { fitHead } from './fit-head.js';
import { fitLogistic } from './fit-logistic.js';
import { fitRanker, type RankingSample } from './fit-ranker.js';
import { pairingsIn } from './pairings.js';
import { Random } from './random.js';
import { recordRecalls } from './recalls.js';
import { headTable, rankerTable } from './report.js';
import { save } from './trained.js';

/** A query's wording says little of its answer, so the fit is held back hard. */
const ANSWER_SHRINKAGE = 0.05;

const folds = Array.from({ length: FOLDS }, (_, fold) => fold);

/** Makes the heads on a text's vector, and then the ranker, which weighs what they say. `name` is the encoder's. */
export async function trainRecall(
  examples: Examples,
  encoder: HeadEncoder,
  { name, clinc, seed }: { name: string; clinc: readonly Example<QueryKind>[]; seed: number },
): Promise<void> {
  const random = new Random(seed);
  const encode = (texts: readonly string[]): Promise<Float32Array[]> =>
    encoder.embed(texts.map(composeMasked), 'passage');

  async function train<Label extends string>(
    head: string,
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
    const blind = inFolds(head, samples, (seen) => ({
      encoder: name,
      labels,
      layers: fitHead(seen, labels.length, seed),
    }));
    const guesses = written.map((example, i) => ({
      ...example,
      odds: runHead(blind[example.fold]!, states[i]!),
    }));
    console.log(headTable(head, labels, guesses));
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

  const chance = new Random(seed);
  const requests = requestDialogues(examples, chance);
  const asked = await pairingsIn([...examples.dialogues, ...requests], encode);
  const unrelated = await encode(examples.statements.map(({ text }) => text));
  const adapter = inFolds('adapter', asked, (seen) => fitAdapter(encoder.model, seen, unrelated, seed));
  const answer = inFolds('answer', asked, (seen) =>
    fitLogistic(
      seen.map(({ query: input, traits }) => ({
        input,
        truths: ANSWER_TRAITS.map((trait) => traits[trait]),
      })),
      ANSWER_SHRINKAGE,
    ),
  );

  // The ranker must learn how far the heads can be trusted on text that is new to them.
  const dialogues = [...examples.dialogues.map((dialogue) => withLookups(dialogue, chance)), ...requests];
  const samples: RankingSample[] = [];
  for (const fold of folds) {
    const heads = {
      adapter: adapter[fold]!,
      query: query[fold]!,
      answer: answer[fold]!,
      statement: statement[fold]!,
      salience: salience[fold]!,
    };
    const own = dialogues.filter((dialogue) => dialogue.fold === fold);
    const half = own.filter((_, i) => i % 2 === 0);
    samples.push(
      ...(await recordRecalls(own, encoder, heads)),
      ...(await recordRecalls(half, encoder, { adapter: heads.adapter })),
    );
  }

  const fit = (byMeaning: boolean, left?: number): Layer =>
    fitRanker(
      samples.filter((sample) => sample.byMeaning === byMeaning && sample.fold !== left),
      seed,
    );
  const blind = folds.map((fold) => [fit(false, fold), fit(true, fold)]);
  console.log(rankerTable(samples, ({ fold, byMeaning }) => blind[fold]![Number(byMeaning)]!));
  save('ranker', {
    features: COLUMNS.map((column) => column.name),
    traits: Object.keys(TRAITS),
    byMeaning: fit(true),
    byWords: fit(false),
  } satisfies RankerWeights);
}

/** Saves what is fitted to all samples, and returns for each fold what is fitted without it. */
function inFolds<Sample extends { fold: number }, Fitted extends object>(
  name: string,
  samples: readonly Sample[],
  fit: (seen: readonly Sample[]) => Fitted,
): Fitted[] {
  save(name, fit(samples));
  return folds.map((left) => fit(samples.filter(({ fold }) => fold !== left)));
}

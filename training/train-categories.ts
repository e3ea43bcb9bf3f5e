import type { HeadEncoder } from '../src/models/embedder.js';
import { CATEGORY_KINDS, runHead, type CategoryKind, type Head } from '../src/models/heads.js';
import { composed } from '../src/vault/passages.js';
import { varied } from './derive.js';
import type { Example, Examples } from './examples.js';
import { marksIn, textOf } from './facts/marked.js';
import { fitHead } from './fit-head.js';
import { Random } from './random.js';
import { headTable } from './report.js';
import { save } from './trained.js';

const EVERYDAY = 3000;
/** Facts of these kinds reveal nothing. */
const HARMLESS = [
  'lives_in',
  'works_at',
  'vehicle',
  'device',
  'uses',
  'plan',
  'pet',
  'breed',
  'name',
  'age',
  'speaks',
];

/** Makes the head for special categories. `name` is the encoder's. */
export async function trainCategories(
  { categories, facts, statements }: Examples,
  encoder: HeadEncoder,
  { name, seed }: { name: string; seed: number },
): Promise<void> {
  const random = new Random(seed);
  const as =
    (label: CategoryKind) =>
    (text: string): Example<CategoryKind> => ({ text, labels: [label], fold: 1 });
  // Most of what people say reveals nothing, and the head must expect that.
  const everyday = facts
    .filter(
      (example) =>
        marksIn(example).length > 0 && marksIn(example).every(({ label }) => HARMLESS.includes(label)),
    )
    .map(({ parts }) => textOf(parts));
  const needs = statements.filter(({ labels }) => labels.includes('allergic_to')).map(({ text }) => text);
  const all = [
    ...categories,
    ...categories.map((example) => varied(example, random)),
    ...random.shuffled(everyday).slice(0, EVERYDAY).map(as('none')),
    ...needs.map(as('health')),
  ];
  const states = await encoder.embed(
    all.map(({ text }) => composed(text)),
    'passage',
  );
  const samples = all.map(({ labels, fold }, i) => ({
    state: states[i]!,
    labels: labels.map((label) => CATEGORY_KINDS.indexOf(label)),
    fold,
  }));
  const fit = (seen: typeof samples): Head<CategoryKind> => ({
    encoder: name,
    labels: CATEGORY_KINDS,
    layers: fitHead(seen, CATEGORY_KINDS.length, seed),
  });

  save('categories', fit(samples));
  const blind = fit(samples.filter(({ fold }) => fold !== 0));
  const guesses = categories.flatMap(({ labels, fold }, i) =>
    fold === 0 ? [{ labels, odds: runHead(blind, states[i]!) }] : [],
  );
  console.log(headTable('categories', CATEGORY_KINDS, guesses));
}

import { mean } from '../src/eval/measures.js';
import { percent } from '../src/eval/report.js';
import { categorise, CATEGORY_KINDS, type CategoryKind } from '../src/models/categories.js';
import type { HeadEncoder } from '../src/models/embedder.js';
import { composeMasked } from '../src/vault/passages.js';
import { varied } from './derive.js';
import type { Example, Examples } from './examples.js';
import { marksIn, textOf } from './facts/marked.js';
import { Random } from './random.js';
import { fitTokenHead, UNASKED, type Fitting, type Lesson } from './token-head/fit.js';

const EPOCHS = 4;
/** One written example in so many is kept from the head, and measures it. */
const KEPT_APART = 20;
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

/** Makes the head for special categories. */
export async function trainCategories(
  { categories: written, facts, statements }: Examples,
  encoder: HeadEncoder,
  fitting: Fitting,
): Promise<void> {
  const random = new Random(fitting.seed);
  const categories = written.filter((_, i) => i % KEPT_APART !== 0);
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
  const lessons = all.flatMap(({ text, labels }) =>
    labels.map((label): Lesson => ({
      input: text,
      targetsAt: (places) => places.map((_, i) => [i === 0 ? CATEGORY_KINDS.indexOf(label) : UNASKED]),
    })),
  );
  await fitTokenHead(lessons, encoder, {
    ...fitting,
    widths: [CATEGORY_KINDS.length],
    epochs: EPOCHS,
    asEmbedded: true,
  });

  const unseen = written.filter((_, i) => i % KEPT_APART === 0);
  const read = await categorise(
    encoder,
    unseen.map(({ text }) => composeMasked(text)),
    { head: fitting.file },
  );
  const right = unseen.map(({ labels }, i) => labels.includes(read[i]!.categories[0] ?? 'none'));
  console.log(
    `The categories head is right on ${percent(mean(right.map(Number)))}% of ${unseen.length} unseen examples.`,
  );
}

import { mean } from '../../src/eval/measures.js';
import { percent, table } from '../../src/eval/report.js';
import type { HeadEncoder } from '../../src/models/embedder.js';
import { COLUMNS, factSpansIn, stancesLike, type FactSpan } from '../../src/models/fact-spans.js';
import { applyLayer, sigmoid, type Layer } from '../../src/models/heads.js';
import { chunks } from '../../src/platform/lists.js';
import { questionsIn, type Examples } from '../examples.js';
import { fitLogistic } from '../fit-logistic.js';
import { Random } from '../random.js';
import { fitTokenHead, type Fitting } from '../token-head/fit.js';
import { laidOut, marksIn, type Mark, type Marked } from './marked.js';
import { lessonOf } from './targets.js';
import { varier } from './vary.js';

/** One written example in so many is kept from the head, and calibrates it. */
const KEPT_APART = 12;
const VARIATIONS = 2;
const EPOCHS = 7;
const CALIBRATION_SHRINKAGE = 0.001;
const FLOORS = [0, 0.5, 0.6, 0.7, 0.8, 0.9];

/** Writes the head, and returns its calibration. */
export async function trainFactHead(
  { facts, frames, dialogues, queries }: Examples,
  encoder: HeadEncoder,
  fitting: Fitting,
): Promise<Layer> {
  const random = new Random(fitting.seed);
  const isKeptApart = (_: Marked, i: number): boolean => i % KEPT_APART === 0;
  const seen = facts.filter((example, i) => !isKeptApart(example, i));
  const vary = varier(seen, frames, questionsIn(dialogues), random);
  const idle = queries
    .filter(({ labels }) => labels.includes('none'))
    .map(({ text }): Marked => ({ language: '', parts: [text] }));
  // What a turn does to the one before it is the hardest thing to learn, and has the fewest examples.
  const twoTurns = seen.filter(({ earlier }) => earlier !== undefined);
  const varied = Array.from({ length: VARIATIONS }, () => [...seen, ...twoTurns].map(vary)).flat();

  const widths = Object.values(COLUMNS).map(({ length }) => length);
  await fitTokenHead([...seen, ...varied, ...idle].map(lessonOf), encoder, {
    ...fitting,
    widths,
    epochs: EPOCHS,
  });
  return calibrate(facts.filter(isKeptApart), encoder, fitting.file);
}

interface Guess extends FactSpan {
  isRight: boolean;
}

async function calibrate(examples: readonly Marked[], encoder: HeadEncoder, head: string): Promise<Layer> {
  const unfitted = { weights: [[]], bias: [0] };
  const guesses: Guess[] = [];
  for (const batch of chunks(examples.map(laidOut), 256)) {
    const passes = await encoder.readTokens(
      batch.map(({ text }) => text),
      { head },
    );
    for (const [i, { text, between, spans }] of batch.entries())
      for (const span of factSpansIn(text, passes[i]!, unfitted).filter(({ start }) => start >= between.end))
        guesses.push({ ...span, isRight: spans.some((mark) => isSame(mark, span)) });
  }
  const calibration = fitLogistic(
    guesses.filter(isClaim).map(({ evidence, isRight }) => ({ input: evidence, truths: [isRight] })),
    CALIBRATION_SHRINKAGE,
  );

  const stated = examples.flatMap(marksIn).filter(isClaim).length;
  const rows = FLOORS.map((floor) => {
    const kept = guesses.filter(
      (guess) => isClaim(guess) && sigmoid(applyLayer(calibration, guess.evidence)[0]!) >= floor,
    );
    const right = kept.map(({ isRight }) => Number(isRight));
    return [String(floor), percent((kept.length * (mean(right) ?? 0)) / stated), percent(mean(right))];
  });
  console.log(table([[`facts head, ${stated} facts: least confidence`, 'recall %', 'precision %'], ...rows]));
  return calibration;
}

/** It says that something is true now, of the user or of a relative or pet. */
function isClaim({ stance, whose, label }: Omit<Mark, 'text'>): boolean {
  return stancesLike('holds').includes(stance) && whose !== 'other' && label !== 'key' && label !== 'when';
}

/** Two spans are the same when they share at least half of the longer one. */
function isSame(mark: Omit<Mark, 'text'> & { start: number; end: number }, span: FactSpan): boolean {
  const shared = Math.min(mark.end, span.end) - Math.max(mark.start, span.start);
  return (
    2 * shared >= Math.max(mark.end - mark.start, span.end - span.start) &&
    mark.label === span.label &&
    mark.whose === span.whose &&
    stancesLike(mark.stance).includes(span.stance)
  );
}

import { applyLayer, type Layer } from '../src/models/heads.js';
import { chunks, groupBy } from '../src/platform/lists.js';
import { COLUMNS, TRAITS, type FeatureTable } from '../src/router/ranking/features.js';
import { softplus } from '../src/router/ranking/ranker.js';
import { Parameters, rounded } from './adam.js';
import { Random } from './random.js';

/** One recall's candidates, and which of them hold the answer. */
export interface RankingSample extends Pick<FeatureTable, 'traits' | 'cells' | 'byMeaning'> {
  style: string;
  fold: number;
  withHeads: boolean;
  /** The rows of those that do. */
  answers: number[];
  /** How many messages do, among the candidates or not. */
  evidence: number;
}

const EPOCHS = 14;
const BATCH = 32;
const RATE = 0.04;
/** Draws the weights of the traits towards 0, so that queries are ranked alike unless the examples say otherwise. */
const SHRINKAGE = 0.0005;
/** Keeps every weight modest. The examples are tidier than life, where no signal is always right. */
const MODESTY = 0.003;

const WIDTH = COLUMNS.length;
const DEPTH = Object.keys(TRAITS).length;

/** Fits the weights under which each answer has the best odds against the candidates that are none. */
export function fitRanker(samples: readonly RankingSample[], seed: number): Layer {
  const random = new Random(seed);
  const [weights, bias] = [new Parameters(WIDTH * DEPTH), new Parameters(WIDTH)];
  const toLayer = (): Layer => ({ weights: chunks([...weights.values], DEPTH), bias: [...bias.values] });
  const answerable = samples.filter(({ answers }) => answers.length > 0);
  // Each style counts by the root of its size, so that the one with most examples does not decide for all.
  const styles = groupBy(answerable, ({ style }) => style);
  const total = [...styles.values()].reduce((sum, { length }) => sum + Math.sqrt(length), 0);
  const shareOf = ({ style }: RankingSample): number =>
    answerable.length / total / Math.sqrt(styles.get(style)!.length);

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const batch of chunks(random.shuffled(answerable), BATCH)) {
      const layer = toLayer();
      for (const sample of batch) {
        const gates = applyLayer(layer, sample.traits);
        const errors = errorsOf(scoresOf(sample, gates.map(softplus)), sample.answers);
        gates.forEach((gate, column) => {
          let slope = MODESTY * softplus(gate);
          for (let row = 0; row < errors.length; row++)
            slope += errors[row]! * sample.cells[row * WIDTH + column]!;
          slope *= shareOf(sample) / (batch.length * (1 + Math.exp(-gate)));
          bias.gradient[column]! += slope;
          sample.traits.forEach((trait, i) => (weights.gradient[column * DEPTH + i]! += slope * trait));
        });
      }
      weights.values.forEach((value, i) => (weights.gradient[i]! += SHRINKAGE * value));
      for (const parameters of [weights, bias]) parameters.step(RATE * (1 - epoch / EPOCHS));
    }
  }
  const fitted = toLayer();
  return { weights: fitted.weights.map((row) => Array.from(row, rounded)), bias: fitted.bias.map(rounded) };
}

/** The share of a sample's evidence that a ranker puts among the first `count`. */
export function recallAt(count: number, layer: Layer, sample: RankingSample): number {
  const scores = scoresOf(sample, applyLayer(layer, sample.traits).map(softplus));
  const found = sample.answers.filter((row) => scores.filter((score) => score > scores[row]!).length < count);
  return found.length / sample.evidence;
}

function scoresOf({ cells }: RankingSample, weights: Float32Array): Float64Array {
  const scores = new Float64Array(cells.length / WIDTH);
  for (let row = 0; row < scores.length; row++)
    for (let column = 0; column < WIDTH; column++)
      scores[row]! += weights[column]! * cells[row * WIDTH + column]!;
  return scores;
}

/** The slope of the loss by each score. Answers do not compete with each other. */
export function errorsOf(scores: Float64Array, answers: readonly number[]): Float64Array {
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - best));
  const rivals = odds.reduce((sum, odd, row) => sum + (answers.includes(row) ? 0 : odd), 0);
  const perRival = answers.reduce((sum, row) => sum + 1 / (odds[row]! + rivals), 0);
  return odds.map(
    (odd, row) => (answers.includes(row) ? -rivals / (odd + rivals) : odd * perRival) / answers.length,
  );
}

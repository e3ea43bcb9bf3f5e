import { softmax, type Layer } from '../src/models/heads.js';
import { chunks } from '../src/platform/lists.js';
import { Parameters, rounded } from './adam.js';
import { Random } from './random.js';
import { addScaled, dot, standardiser } from './vectors.js';

export interface Sample {
  state: Float32Array;
  /** The indexes of the labels that would be right. */
  labels: readonly number[];
}

const HIDDEN = 48;
const EPOCHS = 8;
const BATCH = 32;
const RATE = 0.002;
const DECAY = 0.3;
/** The share of inputs that is hidden in each step, so that no one dimension is trusted. */
const DROPOUT = 0.3;

/** Fits a classifier with one hidden layer to the encoder's states. */
export function fitHead(samples: readonly Sample[], outputs: number, seed: number): Layer[] {
  const random = new Random(seed);
  const width = samples[0]!.state.length;
  const { standardise, absorb } = standardiser(samples.map(({ state }) => state));
  const first = new Dense(width, HIDDEN, random);
  const second = new Dense(HIDDEN, outputs, random);

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const batch of chunks(random.shuffled(samples), BATCH)) {
      for (const { state, labels } of batch) {
        const input = standardise(state).map((value) =>
          random.next() < DROPOUT ? 0 : value / (1 - DROPOUT),
        );
        const hidden = first.forward(input).map((value) => Math.max(0, value));
        const odds = softmax(second.forward(hidden));
        const right = labels.reduce((sum, label) => sum + odds[label]!, 1e-12);
        const error = odds.map((odd, label) => odd - (labels.includes(label) ? odd / right : 0));
        second.learn(hidden, error);
        first.learn(
          input,
          second.blame(error).map((value, i) => (hidden[i]! > 0 ? value : 0)),
        );
      }
      for (const layer of [first, second]) layer.step(RATE * (1 - epoch / EPOCHS));
    }
  }

  return [absorb(first.toLayer()), second.toLayer()];
}

class Dense {
  readonly #weights: Parameters;
  readonly #bias: Parameters;

  constructor(
    private readonly inputs: number,
    outputs: number,
    random: Random,
  ) {
    this.#weights = new Parameters(inputs * outputs, () => (2 * random.next() - 1) / Math.sqrt(inputs));
    this.#bias = new Parameters(outputs);
  }

  forward(input: Float32Array): Float32Array {
    const outputs = this.#bias.values.slice();
    for (let i = 0; i < outputs.length; i++) outputs[i]! += dot(this.#weights.values, i * this.inputs, input);
    return outputs;
  }

  learn(input: Float32Array, error: Float32Array): void {
    for (let i = 0; i < error.length; i++) {
      if (error[i] === 0) continue;
      this.#bias.gradient[i]! += error[i]!;
      addScaled(this.#weights.gradient, i * this.inputs, input, error[i]!);
    }
  }

  /** Each input's part in the outputs' error. */
  blame(error: Float32Array): Float32Array {
    return new Float32Array(this.inputs).map((_, i) =>
      error.reduce((sum, own, output) => sum + own * this.#weights.values[output * this.inputs + i]!, 0),
    );
  }

  step(rate: number): void {
    this.#weights.step(rate, DECAY);
    this.#bias.step(rate);
  }

  toLayer(): Layer {
    return {
      weights: chunks(Array.from(this.#weights.values, rounded), this.inputs),
      bias: Array.from(this.#bias.values, rounded),
    };
  }
}

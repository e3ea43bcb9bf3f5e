import { sigmoid, type Layer } from '../src/models/heads.js';
import { Parameters } from './adam.js';
import { addScaled, dot, standardiser } from './vectors.js';

const STEPS = 150;
const RATE = 0.05;

/** Fits a logistic regression for each of the samples' truths. `shrinkage` draws its weights towards 0. */
export function fitLogistic(
  samples: readonly { input: Float32Array; truths: readonly boolean[] }[],
  shrinkage: number,
): Layer {
  const { standardise, absorb } = standardiser(samples.map(({ input }) => input));
  const inputs = samples.map(({ input }) => standardise(input));
  const fitted = samples[0]!.truths.map((_, output) => {
    const [weights, bias] = [new Parameters(inputs[0]!.length), new Parameters(1)];
    for (let step = 0; step < STEPS; step++) {
      inputs.forEach((input, i) => {
        const error =
          sigmoid(bias.values[0]! + dot(weights.values, 0, input)) - Number(samples[i]!.truths[output]);
        addScaled(weights.gradient, 0, input, error / inputs.length);
        bias.gradient[0]! += error / inputs.length;
      });
      addScaled(weights.gradient, 0, weights.values, shrinkage);
      for (const parameters of [weights, bias]) parameters.step(RATE * (1 - step / STEPS));
    }
    return { row: [...weights.values], bias: bias.values[0]! };
  });
  return absorb({ weights: fitted.map(({ row }) => row), bias: fitted.map(({ bias }) => bias) });
}

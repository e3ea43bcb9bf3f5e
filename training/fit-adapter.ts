import { mean } from '../src/eval/measures.js';
import { applyLayer, type Adapter } from '../src/models/heads.js';
import { chunks } from '../src/platform/lists.js';
import { Parameters, rounded } from './adam.js';
import { errorsOf } from './fit-ranker.js';
import { Random } from './random.js';
import { addScaled, dot, meanOf } from './vectors.js';

/** A query's vector, those of the messages that it is asked of, and which of them answer it. */
export interface Pairing {
  query: Float32Array;
  messages: readonly Float32Array[];
  answers: readonly number[];
}

/** How much of the mean query is taken out of each. Some of what they share is worth keeping. */
const SHARE = 0.6;
const EPOCHS = 5;
const BATCH = 64;
const RATE = 0.002;
/** Keeps the map near to one that changes nothing. */
const SHRINKAGE = 0.1;
/** Cosines differ by little, so they are spread before they are read as odds. */
const SHARPNESS = 30;

/** Fits the linear map that moves each query's vector towards its answers. `texts` are unrelated to the queries. */
export function fitAdapter(
  embedder: string,
  pairings: readonly Pairing[],
  texts: readonly Float32Array[],
  seed: number,
): Adapter {
  const queries = pairings.map(({ query }) => query);
  const centre = meanOf(queries);
  const change = fitChange(pairings, centre, new Random(seed));
  const weights = chunks([...change], centre.length).map((row, output) =>
    row.map((weight, i) => Number((weight + Number(i === output)).toFixed(4))),
  );
  const bias = Array.from(centre, (value, output) =>
    rounded(-SHARE * value - dot(change, output * centre.length, centre)),
  );

  const probes = queries.map((query) => applyLayer({ weights, bias }, query));
  const unrelated = dot(meanOf(probes), 0, meanOf(texts));
  const same = mean(probes.map((probe, i) => dot(probe, 0, queries[i]!)));
  return { embedder, weights, bias, unrelated: rounded(unrelated), same: rounded(same) };
}

/** What to add to a query for each way in which it differs from the mean one. */
function fitChange(pairings: readonly Pairing[], centre: Float32Array, random: Random): Float32Array {
  const width = centre.length;
  const change = new Parameters(width * width);
  // It takes up what all answers share, which is the salience head's to say, and is then thrown away.
  const shared = new Parameters(width);
  shared.values.set(centre.map((value) => (1 - SHARE) * value));

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const batch of chunks(random.shuffled(pairings), BATCH)) {
      for (const { query, messages, answers } of batch) {
        const own = query.map((value, i) => value - centre[i]!);
        const probe = own.map((value, i) => value + shared.values[i]! + dot(change.values, i * width, own));
        const scores = Float64Array.from(messages, (message) => SHARPNESS * dot(message, 0, probe));
        const slope = new Float32Array(width);
        errorsOf(scores, answers).forEach((error, row) =>
          addScaled(slope, 0, messages[row]!, (SHARPNESS * error) / batch.length),
        );
        addScaled(shared.gradient, 0, slope, 1);
        slope.forEach((value, output) => addScaled(change.gradient, output * width, own, value));
      }
      addScaled(change.gradient, 0, change.values, SHRINKAGE);
      for (const parameters of [change, shared]) parameters.step(RATE * (1 - epoch / EPOCHS));
    }
  }
  return change.values;
}

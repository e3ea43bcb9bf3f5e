/** A program: makes every head and the ranker from the examples. See README.md beside it. */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { progressBar } from '../src/cli/output.js';
import { SetupError } from '../src/domain/errors.js';
import type { HeadEncoder } from '../src/models/embedder.js';
import { ENCODER } from '../src/models/hub/catalog.js';
import { createModels } from '../src/models/models.js';
import { readSettings } from '../src/settings.js';
import { readClinc } from './clinc.js';
import { cached } from './encoder.js';
import { readExamples } from './examples.js';
import { requirePyTorch, trainFactHead } from './facts/train.js';
import { trainRecall } from './train-recall.js';
import { inProject, save, trainedFile } from './trained.js';

const { values: options } = parseArgs({
  options: {
    clinc: { type: 'string' },
    encoder: { type: 'string', default: ENCODER.name },
    only: { type: 'string' },
    seed: { type: 'string', default: '1' },
  },
});
const { encoder: name, only } = options;
const seed = Number(options.seed);
if (only !== undefined && only !== 'facts' && only !== 'recall')
  throw new SetupError('--only takes "facts" or "recall".');
if (only !== 'recall') requirePyTorch();

const examples = readExamples();
const clinc =
  options.clinc === undefined ? [] : readClinc(resolve(process.env['INIT_CWD'] ?? '.', options.clinc));

const environment = { MEMVEIL_EMBEDDER: 'local', MEMVEIL_EMBEDDER_MODEL: name };
const models = createModels(readSettings({ ...process.env, ...environment }).models, Date.now);
try {
  const encoder = models.embedder as HeadEncoder;
  await encoder.start(progressBar());
  if (encoder.problem()) throw new SetupError(encoder.problem()!);

  if (only !== 'facts')
    await trainRecall(examples, cached(encoder, inProject(`.cache/training/${name}.vectors`)), {
      name,
      clinc,
      seed,
    });
  if (only !== 'recall') {
    const places = { file: trainedFile('facts.onnx'), folder: inProject('.cache/training/facts') };
    save('facts', await trainFactHead(examples, encoder, { ...places, seed }));
  }
} finally {
  await models.close();
}

/** A program: makes every head and the ranker from the examples. See README.md beside it. */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { progressBar } from '../src/cli/output.js';
import type { HeadEncoder } from '../src/models/embedder.js';
import { ENCODER } from '../src/models/hub/catalog.js';
import { createModels } from '../src/models/models.js';
import { SetupError } from '../src/platform/errors.js';
import { readSettings } from '../src/settings/settings.js';
import { readClinc } from './clinc.js';
import { cached } from './encoder.js';
import { readExamples } from './examples.js';
import { trainFactHead } from './facts/train.js';
import { requirePyTorch, type Fitting } from './token-head/fit.js';
import { trainCategories } from './train-categories.js';
import { trainRecall } from './train-recall.js';
import { inProject, save, trainedFile } from './trained.js';
import { readPublicSet } from './values/marked.js';
import { trainValueHead } from './values/train.js';

const PARTS = ['values', 'categories', 'facts', 'recall'];

const { values: options } = parseArgs({
  options: {
    clinc: { type: 'string' },
    encoder: { type: 'string', default: ENCODER.name },
    only: { type: 'string' },
    pii: { type: 'string', multiple: true, default: [] },
    seed: { type: 'string', default: '1' },
  },
});
const { encoder: name, only } = options;
const seed = Number(options.seed);
if (only !== undefined && !PARTS.includes(only))
  throw new SetupError(`--only takes one of ${PARTS.join(', ')}.`);
const makes = (part: string): boolean => (only ?? part) === part;
if (only !== 'recall') requirePyTorch();

const examples = readExamples();
const asGiven = (path: string): string => resolve(process.env['INIT_CWD'] ?? '.', path);
const clinc = options.clinc === undefined ? [] : readClinc(asGiven(options.clinc));
const published = options.pii.map(asGiven).flatMap(readPublicSet);

const environment = { MEMVEIL_EMBEDDER: 'local', MEMVEIL_EMBEDDER_MODEL: name };
const models = createModels(readSettings({ ...process.env, ...environment }).models, Date.now);
try {
  const encoder = models.embedder as HeadEncoder;
  await encoder.start(progressBar());
  if (encoder.problem()) throw new SetupError(encoder.problem()!);

  const remembering = cached(encoder, inProject(`.cache/training/${name}.vectors`));
  const fitting = (head: string): Fitting => ({
    file: trainedFile(`${head}.onnx`),
    folder: inProject(`.cache/training/${head}`),
    seed,
  });
  if (makes('values')) await trainValueHead(examples, published, encoder, fitting('values'));
  if (makes('categories')) await trainCategories(examples, encoder, fitting('categories'));
  if (makes('facts')) save('facts', await trainFactHead(examples, encoder, fitting('facts')));
  if (makes('recall')) await trainRecall(examples, remembering, { name, clinc, seed });
} finally {
  await models.close();
}

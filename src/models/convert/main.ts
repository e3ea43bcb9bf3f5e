/** A program: converts the BERT checkpoint in a folder to an ONNX file beside it. */
import { readFileSync } from 'node:fs';
import { chmod, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../../platform/whole-file.js';
import { bertToOnnx, type BertConfig } from './bert.js';
import { openSafetensors } from './safetensors.js';

const [folder = '', target = ''] = process.argv.slice(2);
const config = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')) as BertConfig;
const model = bertToOnnx(config, openSafetensors(join(folder, 'model.safetensors')));
await writeWhole(join(folder, target), async (partial) => {
  await writeFile(partial, model);
  // Models are public, so other accounts may read it.
  await chmod(partial, 0o644);
});

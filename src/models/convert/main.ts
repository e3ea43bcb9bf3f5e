/** A program: converts the BERT checkpoint in a folder to an ONNX file beside it. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeModelFile } from '../hub/download.js';
import { bertToOnnx, type BertConfig } from './bert.js';
import { openSafetensors } from './safetensors.js';

const [folder = '', target = ''] = process.argv.slice(2);
const config = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')) as BertConfig;
const model = bertToOnnx(config, openSafetensors(join(folder, 'model.safetensors')));
await writeModelFile(join(folder, target), (write) => write(model));

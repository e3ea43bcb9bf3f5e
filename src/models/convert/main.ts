/** A program: converts the BERT checkpoint in a folder to an ONNX graph and a word table beside it. */
import { readFileSync } from 'node:fs';
import { chmod, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../../platform/whole-file.js';
import { bertToOnnx, wordTableOf, type BertConfig } from './bert.js';
import { openSafetensors } from './safetensors.js';
import { CONVERTED } from './word-table.js';

const [folder = ''] = process.argv.slice(2);
const config = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')) as BertConfig;
const weights = openSafetensors(join(folder, 'model.safetensors'));

// The graph comes last, because it marks the folder as complete.
await save(CONVERTED.words, wordTableOf(weights));
await save(CONVERTED.graph, bertToOnnx(config, weights));

function save(file: string, bytes: Uint8Array): Promise<void> {
  return writeWhole(join(folder, file), async (partial) => {
    await writeFile(partial, bytes);
    // Models are public, so other accounts may read them.
    await chmod(partial, 0o644);
  });
}

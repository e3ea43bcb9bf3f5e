import { existsSync } from 'node:fs';
import { join } from 'node:path';

import ort from 'onnxruntime-node';
import { itemAt } from '../../domain/lists.js';
import { loadTokenizer, readJson } from './tokenizer.js';

/** The most tokens that a BERT model has positions for. */
export const MAX_TOKENS = 512;

/** A tokenizer with its transformer. */
export interface Encoder {
  /** A token classifier's labels, in the order of its output. */
  labels: readonly string[];
  /** A text's token ids between the model's start and end marks, cut to fit. */
  tokenise(text: string): number[];
  /** For each sequence of ids, the model's row for each token. */
  run(sequences: readonly (readonly number[])[]): Promise<Float32Array[][]>;
}

export async function loadEncoder(folder: string, onnx: string, threads: number): Promise<Encoder> {
  const tokenizer = loadTokenizer(folder);
  const config = existsSync(join(folder, 'config.json')) ? readJson(folder, 'config.json') : {};
  const session = await ort.InferenceSession.create(join(folder, onnx), {
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
  });

  return {
    labels: Object.values((config as { id2label?: Record<string, string> }).id2label ?? {}),

    tokenise(text) {
      const ids: number[] = tokenizer.encode(text).ids;
      return ids.length <= MAX_TOKENS ? ids : [...ids.slice(0, MAX_TOKENS - 1), ...ids.slice(-1)];
    },

    async run(sequences) {
      const length = Math.max(...sequences.map((ids) => ids.length));
      const tensor = (cell: (id: number, position: number) => number): ort.Tensor => {
        const cells = new BigInt64Array(sequences.length * length);
        sequences.forEach((ids, row) =>
          ids.forEach((id, i) => (cells[row * length + i] = BigInt(cell(id, i)))),
        );
        return new ort.Tensor('int64', cells, [sequences.length, length]);
      };
      const cellOf: Record<string, (id: number, position: number) => number> = {
        input_ids: (id) => id,
        position_ids: (_id, position) => position,
        attention_mask: () => 1,
      };
      const feeds = Object.fromEntries(
        session.inputNames.map((name) => [name, tensor(cellOf[name] ?? (() => 0))]),
      );

      const output = itemAt(Object.values(await session.run(feeds)), 0);
      const cells = output.data as Float32Array;
      const width = itemAt(output.dims, 2);
      return sequences.map((ids, row) =>
        ids.map((_id, i) => cells.subarray((row * length + i) * width, (row * length + i + 1) * width)),
      );
    },
  };
}

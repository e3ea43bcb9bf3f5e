import { existsSync } from 'node:fs';
import { join } from 'node:path';

import ort from 'onnxruntime-node';
import type { Range } from '../../domain/pii.js';
import { itemAt } from '../../platform/lists.js';
import { openWordTable, WORDS_INPUT } from '../convert/word-table.js';
import { loadTokenizer, placesOf, readJson } from './tokenizer.js';

/** The maximum sequence length of a BERT model. */
export const MAX_TOKENS = 512;

/** A tokenizer with its transformer. */
export interface Encoder {
  /** A token classifier's labels, in the order of its output. */
  labels: readonly string[];
  /** A text's token ids, with the model's start and end tokens, truncated to `MAX_TOKENS`. */
  tokenise(text: string): number[];
  /** Like `tokenise`, but also returns each token's range in the text. */
  locate(text: string): { ids: number[]; places: Range[] };
  /** For each sequence of ids, the model's row for each token. */
  run(sequences: readonly (readonly number[])[]): Promise<Float32Array[][]>;
}

interface Config {
  id2label?: Record<string, string>;
  hidden_size?: number;
}

export async function loadEncoder(folder: string, onnx: string, threads: number): Promise<Encoder> {
  const tokenizer = loadTokenizer(folder);
  const config = (existsSync(join(folder, 'config.json')) ? readJson(folder, 'config.json') : {}) as Config;
  const { id2label = {}, hidden_size: wordWidth = 0 } = config;
  const session = await ort.InferenceSession.create(join(folder, onnx), {
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
  });
  const readWord = session.inputNames.includes(WORDS_INPUT) ? openWordTable(folder, wordWidth) : undefined;

  /** Padding has the id 0, here as in `input_ids`. */
  function wordsOf(sequences: readonly (readonly number[])[], length: number): ort.Tensor {
    const cells = new Float32Array(sequences.length * length * wordWidth);
    for (const [row, ids] of sequences.entries())
      for (let i = 0; i < length; i++) readWord?.(ids[i] ?? 0, cells, (row * length + i) * wordWidth);
    return new ort.Tensor('float32', cells, [sequences.length, length, wordWidth]);
  }

  return {
    labels: Object.values(id2label),

    tokenise: (text) => truncate(tokenizer.encode(text).ids),

    locate(text) {
      const { ids, tokens } = tokenizer.encode(text);
      return { ids: truncate(ids), places: truncate(placesOf(tokens, text)) };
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
        session.inputNames.map((name) => [
          name,
          name === WORDS_INPUT ? wordsOf(sequences, length) : tensor(cellOf[name] ?? (() => 0)),
        ]),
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

function truncate<T>(tokens: T[]): T[] {
  return tokens.length <= MAX_TOKENS ? tokens : [...tokens.slice(0, MAX_TOKENS - 1), ...tokens.slice(-1)];
}

/** A head on the token states of one text. It gives a row of logits for each token. */
export type TokenHead = (states: readonly Float32Array[]) => Promise<Float32Array[]>;

export async function loadTokenHead(file: string): Promise<TokenHead> {
  const session = await ort.InferenceSession.create(file, { intraOpNumThreads: 1, logSeverityLevel: 4 });
  return async (states) => {
    const width = itemAt(states, 0).length;
    const cells = new Float32Array(states.length * width);
    states.forEach((state, i) => cells.set(state, i * width));
    const outputs = await session.run({
      states: new ort.Tensor('float32', cells, [1, states.length, width]),
    });
    const logits = itemAt(Object.values(outputs), 0).data as Float32Array;
    const columns = logits.length / states.length;
    return states.map((_, i) => logits.subarray(i * columns, (i + 1) * columns));
  };
}

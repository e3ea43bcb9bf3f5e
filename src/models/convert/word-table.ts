/**
 * The embeddings of a model's vocabulary, in a file of their own. They are nine tenths of a multilingual model, and a
 * text needs only a few rows, so the rows are read as they are needed and the table never enters memory.
 */
import { openSync, readSync } from 'node:fs';
import { join } from 'node:path';

/** What the converter makes of a checkpoint. */
export const CONVERTED = { graph: 'layers.int8.onnx', words: 'words.int8.bin' };

/** The input by which a converted graph takes the rows. */
export const WORDS_INPUT = 'word_embeddings';

/** A row is its scale, as a little-endian float, and then one byte for each dimension. */
const SCALE_BYTES = 4;

export interface QuantisedRows {
  rows: number;
  columns: number;
  integers: Int8Array;
  scales: Float32Array;
}

export function toWordTable({ rows, columns, integers, scales }: QuantisedRows): Buffer {
  const table = Buffer.alloc(rows * (SCALE_BYTES + columns));
  for (let row = 0; row < rows; row++) {
    const start = table.writeFloatLE(scales[row]!, row * (SCALE_BYTES + columns));
    table.set(integers.subarray(row * columns, (row + 1) * columns), start);
  }
  return table;
}

/** Returns a function that writes a token's embedding into `cells`, from `offset` on. */
export function openWordTable(
  folder: string,
  width: number,
): (id: number, cells: Float32Array, offset: number) => void {
  const file = openSync(join(folder, CONVERTED.words), 'r');
  const row = Buffer.alloc(SCALE_BYTES + width);
  const integers = new Int8Array(row.buffer, row.byteOffset + SCALE_BYTES, width);
  return (id, cells, offset) => {
    if (readSync(file, row, 0, row.length, id * row.length) < row.length)
      throw new RangeError(`${CONVERTED.words} is cut short`);
    const scale = row.readFloatLE(0);
    for (let i = 0; i < width; i++) cells[offset + i] = scale * integers[i]!;
  };
}

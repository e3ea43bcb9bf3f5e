import { openSync, readSync } from 'node:fs';

export interface Weights {
  shape: number[];
  values: Float32Array;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined>;

/** Reads float tensors by name, one at a time. The file is a length, a JSON header, and the tensors' bytes. */
export function openSafetensors(path: string): (name: string) => Weights {
  const file = openSync(path, 'r');
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    if (readSync(file, bytes, 0, length, position) !== length) throw new Error(`${path} is cut short`);
    return bytes;
  };
  const headerLength = Number(read(0, 8).readBigUInt64LE());
  const header = JSON.parse(read(8, headerLength).toString()) as Header;

  return (name) => {
    // A model with a task head keeps its encoder under the architecture's name.
    const tensor = header[name] ?? header[`bert.${name}`] ?? header[`roberta.${name}`];
    if (tensor?.dtype !== 'F32' && tensor?.dtype !== 'BF16')
      throw new Error(`${path} has no float32 or bfloat16 tensor named ${name}`);
    const [start, end] = tensor.data_offsets;
    const bytes = read(8 + headerLength + start, end - start);
    const values =
      tensor.dtype === 'F32'
        ? new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4)
        : widen(new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2));
    return { shape: tensor.shape, values };
  };
}

/** A bfloat16 is the upper half of a float32. */
function widen(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i]! << 16;
  return new Float32Array(bits.buffer);
}

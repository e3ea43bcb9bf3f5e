import { createCipheriv, type KeyObject } from 'node:crypto';
import type { Turned } from '../../domain/brands.js';

/** The number of rounds, and how each is drawn from the key, are a stored format. */
const ROUNDS = 3;

interface Round {
  signs: Int8Array;
  order: Uint16Array;
}

/**
 * An orthogonal transform chosen by a key: rounds of sign flips, a permutation and Hadamard blocks. Cosines
 * between vectors rotated with the same key are unchanged. This is obfuscation, not encryption.
 */
export function vectorRotation(key: KeyObject, dimensions: number): (vector: Float32Array) => Turned {
  // AES-CTR over zeros is a keyed stream of random numbers.
  const stream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  const rounds = Array.from({ length: ROUNDS }, () =>
    drawRound(stream.update(Buffer.alloc(dimensions * 5)), dimensions),
  );

  return (vector) => {
    let current = vector;
    for (const { signs, order } of rounds) {
      const next = new Float32Array(dimensions);
      for (let i = 0; i < dimensions; i++) next[i] = current[order[i]!]! * signs[i]!;
      mixInBlocks(next);
      current = next;
    }
    return current as Turned;
  };
}

function drawRound(random: Buffer, dimensions: number): Round {
  const signs = Int8Array.from({ length: dimensions }, (_, i) => (random.readUInt8(i * 5) & 1 ? 1 : -1));
  const order = new Uint16Array(dimensions);
  for (let i = 0; i < dimensions; i++) {
    const j = random.readUInt32BE(i * 5 + 1) % (i + 1);
    order[i] = order[j]!;
    order[j] = i;
  }
  return { signs, order };
}

/** Any length is a sum of powers of two: 384 is mixed as a block of 256 and one of 128. */
function mixInBlocks(vector: Float32Array): void {
  for (let start = 0; start < vector.length;) {
    const size = 2 ** (31 - Math.clz32(vector.length - start));
    hadamard(vector.subarray(start, start + size));
    start += size;
  }
}

function hadamard(block: Float32Array): void {
  for (let half = 1; half < block.length; half *= 2) {
    for (let start = 0; start < block.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const a = block[i]!;
        const b = block[i + half]!;
        block[i] = (a + b) * Math.SQRT1_2;
        block[i + half] = (a - b) * Math.SQRT1_2;
      }
    }
  }
}

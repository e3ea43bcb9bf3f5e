import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { HeadEncoder } from '../src/models/embedder.js';
import { chunks, distinct } from '../src/platform/lists.js';

const KEY_BYTES = 16;
const BATCH = 256;

/** The product's own encoder, with its vectors kept in a file: a second run encodes only the examples that are new. */
export function cached(encoder: HeadEncoder, file: string): HeadEncoder {
  const size = KEY_BYTES + 4 * (encoder.dimensions ?? 0);
  const keyOf = (text: string): string =>
    createHash('sha256').update(text).digest().toString('hex', 0, KEY_BYTES);
  const vectors = new Map<string, Float32Array>();
  mkdirSync(dirname(file), { recursive: true });
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  for (let at = 0; at + size <= bytes.length; at += size) {
    const vector = new Float32Array(new Uint8Array(bytes.subarray(at + KEY_BYTES, at + size)).buffer);
    vectors.set(bytes.toString('hex', at, at + KEY_BYTES), vector);
  }

  return {
    ...encoder,
    // It outlives the installations that use it.
    close: async () => {},
    async embed(texts, purpose) {
      for (const batch of chunks(
        distinct(texts).filter((text) => !vectors.has(keyOf(text))),
        BATCH,
      )) {
        for (const [i, vector] of (await encoder.embed(batch, purpose)).entries()) {
          const key = keyOf(batch[i]!);
          vectors.set(key, vector);
          appendFileSync(
            file,
            Buffer.concat([Buffer.from(key, 'hex'), new Uint8Array(vector.slice().buffer)]),
          );
        }
      }
      return texts.map((text) => vectors.get(keyOf(text))!);
    },
  };
}

import { createHash } from 'node:crypto';
import { toUnitLength } from '../../src/models/embedder.js';
import { MemveilError } from '../../src/platform/errors.js';

/** Texts that share words get similar vectors. It knows nothing of meaning. */
export function bagOfWords(text: string, dimensions = 256) {
  const vector = new Float32Array(dimensions).fill(1e-4);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? []) {
    vector[createHash('md5').update(word).digest().readUInt16BE() % dimensions] += 1;
  }
  return toUnitLength(vector);
}

/** Records what it is given, and can be switched off or held up. */
export function fakeEmbedder(model = 'fake') {
  const fake = {
    model,
    dimensions: 256,
    heard: [] as string[],
    down: false,
    beforeAnswering: async () => {},
    start: async () => {},
    close: async () => {},
    problem: () => (fake.down ? 'The fake embedder is down.' : null),
    async embed(texts: readonly string[]) {
      if (fake.down) throw new MemveilError('unavailable', 'The fake embedder is down.');
      fake.heard.push(...texts);
      await fake.beforeAnswering();
      return texts.map((text) => bagOfWords(text));
    },
  };
  return fake;
}

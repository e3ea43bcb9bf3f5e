import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadTokenizer } from '../../src/models/local/tokenizer.js';
import { temporaryFolder } from '../support/files.js';

const LETTERS = ['a', 'b', 'c', 'é', '😀'];
const textOf = (letters: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength });

it("splits any text into the pieces of the library's own model, also where scores tie and characters are unknown", () => {
  const piece = fc.tuple(fc.constantFrom('', '▁'), textOf(LETTERS, 3)).map((parts) => parts.join(''));
  const vocabulary = fc.uniqueArray(fc.tuple(piece, fc.integer({ min: -4, max: -1 })), {
    selector: ([text]) => text,
    size: 'large',
  });
  const texts = fc.array(textOf([...LETTERS, ' ', 'x', '🙈'], 20), { minLength: 20, maxLength: 20 });
  const folder = temporaryFolder();
  const property = fc.property(vocabulary, texts, (pieces, some) => {
    const definition = {
      added_tokens: [],
      normalizer: null,
      pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always' },
      model: { type: 'Unigram', unk_id: 1, vocab: [['<s>', 0], ['<unk>', 0], ...pieces] },
      post_processor: null,
      decoder: null,
    };
    writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(definition));
    const [ours, theirs] = [loadTokenizer(folder), new Tokenizer(definition, {})];
    for (const text of some) expect(ours.encode(text)).toEqual(theirs.encode(text));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

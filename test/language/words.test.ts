import { assert, constantFrom, property, string } from 'fast-check';
import { expect, it } from 'vitest';
import { wordsIn } from '../../src/language/words.js';

it('finds the same words in plain text whether or not a foreign letter follows it', () => {
  const unit = constantFrom(..."aZ09_ .\n\t'’-–…\u00a0\ufeff\ufffc".split(''));
  assert(
    property(string({ unit }), (text) => {
      expect(wordsIn(`${text} é`).slice(0, -1)).toEqual(wordsIn(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

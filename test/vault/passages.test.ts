import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { passagesOf, vectorCount } from '../../src/vault/passages.js';

const ADVICE =
  'Could you suggest a few walks along the coast that can be done in an afternoon from the station?';
const ASIDE = 'By the way, I finally sold the old canoe last Saturday, to a man from the rowing club.';
const text = `${ADVICE} ${ASIDE} What a relief that was!`;

it("a user's long turn gets a vector for each sentence too, and an assistant's does not", () => {
  expect(passagesOf(text, vectorCount({ text, role: 'user' }))).toEqual([
    text,
    ADVICE,
    `${ASIDE} What a relief that was!`,
  ]);
  expect([vectorCount({ text, role: 'assistant' }), vectorCount({ text: ADVICE, role: 'user' })]).toEqual([
    1, 1,
  ]);
});

it('a record that was stored with one vector keeps one', () => {
  expect(passagesOf(text, 1)).toEqual([text]);
});

it('any text gives exactly as many passages as its record has vectors, and none is empty', () => {
  const texts = fc.array(fc.constantFrom('word ', 'End. ', '\n', '😀', ASIDE), {
    minLength: 1,
    maxLength: 60,
  });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 12 }), (pieces, count) => {
      const passages = passagesOf(`a${pieces.join('')}`, count);
      return passages.length === count && passages.every((passage) => passage !== '');
    }),
    { seed: 1 },
  );
});

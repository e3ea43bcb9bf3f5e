import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { vault } from '../support/masking.js';

// prettier-ignore
const VALUES = [
  'jo@example.org', 'JO@example.org', 'jo at example dot org', 'jo%40example.org', '+1 415 555 0132',
  '4155550132', '4111 1111 1111 1111', '４１１１１１１１１１１１１１１１', 'DE89 3704 0044 0532 0130 00', '203.0.113.7',
  '078-05-1120', '4417', '12/03/1985', '@jo_king', 'Anna Keller', 'anna', 'KELLER', 'Rene\u0301e', 'Will',
  'will', 'Zorvan', 'zorvan', 'J. R.', 'van', 'Ивану Петровичу', 'вера', 'Вера', '12 Elm Street', 'Apt. 4',
  'ул. Ленина 5', 'кв 12', 'London', '62704',
];
const CUES = [
  'my name is',
  'card',
  'phone',
  'born',
  'address is',
  'order',
  'Mr.',
  'thanks',
  'said',
  'паспорт',
  'меня зовут',
  'and',
  'is',
  'the',
];
const TOKEN_LIKE = [
  '[EMAIL]',
  '[PERSON_7]',
  '[EMAIL_40.2]',
  '[',
  ']',
  '_1]',
  '[PERSON',
  '[FOO_1]',
  '$&',
  '\ufffc',
];
const GLUE = ['', ' ', ' ', ' ', ' ', ', ', '. ', '\n', '\u00a0', '\u200b', '-', '"', '\\n', '🙂', '👨‍👩‍👧'];

const piece = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...VALUES) },
  { weight: 3, arbitrary: fc.constantFrom(...CUES) },
  fc.constantFrom(...TOKEN_LIKE),
  fc.string({ unit: 'grapheme', maxLength: 4 }),
);
const text = fc
  .array(fc.tuple(piece, fc.constantFrom(...GLUE)), { maxLength: 10 })
  .map((pairs) => pairs.flat().join(''));
const RUNS = { seed: 2026, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };

it('unmasking a masked text gives it back exactly, whatever was masked before and after', async () => {
  const property = fc.asyncProperty(text, text, text, async (before, original, after) => {
    const space = vault();
    await space.mask(before);
    fc.pre(space.unmask(original) === original);
    const masked = await space.mask(original);
    await space.mask(after);
    expect(space.unmask(masked.text)).toBe(original);
    for (const { start, end, token } of masked.spans)
      expect(space.unmask(token)).toBe(original.slice(start, end));
  });
  await fc.assert(property, RUNS);
});

it('masking twice changes nothing', async () => {
  const withSecrets = fc
    .tuple(text, fc.constantFrom('', ' password is hunter2 ', ' pin 4417 '), text)
    .map((parts) => parts.join(''));
  const property = fc.asyncProperty(text, withSecrets, async (before, original) => {
    const space = vault();
    await space.mask(before);
    const once = (await space.mask(original)).text;
    expect((await space.mask(once)).text).toBe(once);
  });
  await fc.assert(property, RUNS);
});

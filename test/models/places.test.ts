import { expect, it } from 'vitest';
import { KnownValues } from '../../src/detect/known-values/known-values.js';
import { placesOf } from '../../src/models/local/tokenizer.js';
import { Restored } from '../../src/vault/tokens/restored.js';

it("finds each token's place, past line breaks, unknown characters and other normal forms", () => {
  const text = 'Le\n cafe\u0301 𓀀 ﬁn…';
  const tokens = ['<s>', '▁Le', '▁caf', 'é', '▁', '<unk>', '▁fin', '...', '</s>'];
  expect(placesOf(tokens, text).map(({ start, end }) => text.slice(start, end))).toEqual([
    '',
    'Le',
    'caf',
    'e\u0301',
    '',
    '',
    'ﬁn',
    '…',
    '',
  ]);
});

it('no part of a restored text leaves with a value in clear', () => {
  const values = new KnownValues();
  values.learn('PERSON', 'Anna Keller');
  values.learn('EMAIL', 'a@example.org');
  const masked = 'Ask [PERSON_1] at [EMAIL_1] or [SECRET_1] now';
  const restored = new Restored(masked, values);
  expect(restored.text).toBe('Ask Anna Keller at a@example.org or **** now');
  for (let start = 0; start < restored.text.length; start++)
    for (let end = start + 1; end <= restored.text.length; end++) {
      const part = restored.masked({ start, end });
      expect([masked.includes(part), part.split('[').length]).toEqual([true, part.split(']').length]);
    }
});

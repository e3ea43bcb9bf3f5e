import { expect, it } from 'vitest';
import { estimateTokens } from '../../src/language/token-count.js';

// The counts are those of o200k_base.
it.each([
  ['Can you remind me what the technician said about the router?', 12],
  ["Bonjour, j'ai déménagé le mois dernier et la connexion ne marche toujours pas.", 18],
  ['Wir haben die Kündigung geschickt, weil die Stromrechnung wieder höher war.', 15],
  ['Hola, me mudé el mes pasado y el internet todavía no funciona.', 15],
  ['Мы решили отменить подписку, потому что цена опять выросла.', 14],
  ['const total = items.reduce((sum, item) => sum + item.price, 0);', 19],
  ['Order 48213377 costs $1,249.99, down 15% from 1,470.', 23],
  ['2026-03-18 14:05', 10],
  ['我上个月搬家了，网络还是不能用。', 12],
  ['Great 🎉🎉 thanks ❤️', 7],
])('comes near the true count of %j', (text, tokens) => {
  expect(estimateTokens(text)).toBeGreaterThanOrEqual(Math.floor(tokens * 0.9));
  expect(estimateTokens(text)).toBeLessThanOrEqual(Math.ceil(tokens * 1.35));
});

it('never gives fewer than one token for four characters', () => {
  expect(estimateTokens(' '.repeat(400))).toBe(100);
  expect(estimateTokens('')).toBe(0);
});

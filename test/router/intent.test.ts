import { expect, it } from 'vitest';
import { trainClassifier } from '../../src/router/intent.js';
import { startService } from '../support/service.js';

const classify = trainClassifier();

it.each([
  [
    'factual_recall',
    [
      'Which gym am I a member of?',
      "What's my nephew's school?",
      'Какой у меня банк?',
      'Quelle est ma banque ?',
    ],
  ],
  [
    'historical_context',
    [
      'Why did the courier turn back?',
      'When did I renew the lease?',
      'Что мне ответили про скидку?',
      "Qu'a-t-on décidé pour le colis ?",
    ],
  ],
  [
    'none',
    [
      'Cheers, goodbye!',
      'How do you say window in Dutch?',
      'Расскажи шутку про котов',
      'Merci, bonne soirée',
    ],
  ],
])('routes to %s queries that it was not trained on', (intent, queries) => {
  expect(queries.map((query) => classify(query)().intent)).toEqual(queries.map(() => intent));
});

it.each(['firmware rollback', 'thanks, and what about my refund', '路由器'])(
  'searches when it is unsure',
  (query) => {
    expect(classify(query)()).toMatchObject({
      intent: expect.not.stringMatching('none'),
      confidence: expect.any(Number),
    });
  },
);

it('searches for a general-sounding question that names somebody whom the memory knows', async () => {
  const service = await startService();
  expect((await service.recall('Who is Zorvan?')).route.intent).toBe('none');
  await service.remember('The plumber was Mr. Zorvan');
  expect((await service.recall('Who is Zorvan?')).memories).toHaveLength(1);
});

it('tells a question about the past from general knowledge by what the memory holds', async () => {
  const service = await startService();
  await service.remember('The boiler got noisy after the frost');
  expect((await service.recall('Why is the boiler noisy?')).memories).toHaveLength(1);
  expect((await service.recall('Why is the sea salty?')).route).toMatchObject({
    intent: 'none',
    searched: [],
  });
});

it('reads a follow-up with the last turns of its session, and gives the embedder only masked text', async () => {
  const service = await startService();
  await service.remember('The second tariff will cost twelve', { sessionId: 'old' });
  await service.remember('The kettle leaks', { sessionId: 'older' });
  const messages = [
    { role: 'user', content: 'What does the first tariff cost? Write to me@example.org' },
    { role: 'assistant', content: 'Nine.' },
  ];
  await service.post('/memories', { sessionId: 'now', messages });
  service.embedder.heard.length = 0;
  const { memories, explain } = await service.recall('And the other one?', {
    sessionId: 'now',
    reveal: true,
    explain: true,
  });
  expect(explain.reasons).toContain('It was read with the last turns of its session.');
  expect(memories.map(({ text }) => text)).toEqual(['The second tariff will cost twelve']);
  expect(service.embedder.heard).toEqual([
    'And the other one?\nWhat does the first tariff cost? Write to [EMAIL_1]\nNine.',
  ]);
});

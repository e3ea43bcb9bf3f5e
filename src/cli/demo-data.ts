/** Sample data for the console: a customer with a history, a team with something to review, and erasures in each state. */
import type { Memveil } from '../client/memveil.js';
import { DAY, toIso } from '../platform/time.js';

export const SAMPLE_USER = 'customer-1001';

const CHATS: [daysAgo: number, ...turns: string[]][] = [
  [
    160,
    'Hello, my name is Anna Keller. I live in Lyon and work at a bakery. I have a dog named Rex.',
    'Welcome, Anna. Your Fibre 200 line will be installed on Thursday.',
    'Great. Write to anna.keller@example.org, or call +33 6 12 34 56 78.',
  ],
  [
    60,
    'The wifi drops out every evening.',
    'I have moved your router to channel 11 and updated its firmware.',
  ],
  [
    21,
    'I moved to Lille last week. The bill was charged twice to my card 4242 4242 4242 4242.',
    'I have refunded the second charge. It will arrive within five days.',
    'Thanks, bye!',
  ],
];

/** `as` returns a client that uses the given API key. */
export async function fillSample(root: Memveil, as: (key: string) => Memveil): Promise<void> {
  const team = 'support-desk';
  const agentWith = async (agent: string, right: 'write' | 'propose'): Promise<Memveil> =>
    as(
      (await root.keys.create({ agent, scopes: ['memory:read', 'memory:write'], teams: { [team]: right } }))
        .key,
    );
  const [support, billing, trainee] = [
    await agentWith('support', 'write'),
    await agentWith('billing', 'write'),
    await agentWith('trainee', 'propose'),
  ];
  const userId = SAMPLE_USER;
  const ago = (days: number): string => toIso(Date.now() - days * DAY);

  for (const [i, [days, ...turns]] of CHATS.entries()) {
    const messages = turns.map((content, turn) => ({
      role: turn % 2 === 0 ? ('user' as const) : ('assistant' as const),
      content,
      at: ago(days),
    }));
    await support.remember({
      userId,
      sessionId: `chat-${i + 1}`,
      messages,
      metadata: { channel: 'web chat' },
    });
  }
  await support.tasks.create({ userId, goal: 'Refund the double charge', currentStep: 'wait for the bank' });
  for (const query of [
    'Where do I live?',
    'Which plan am I on?',
    'What did we do about the wifi?',
    'Thanks!',
  ])
    await support.recall({ userId, query });
  await billing.facts.state({
    userId,
    facts: [
      { predicate: 'plan', value: 'Fibre 200', validFrom: ago(157) },
      { predicate: 'plan', value: 'Fibre 500', validFrom: ago(20) },
    ],
  });

  await support.remember({
    team,
    title: 'Refund policy',
    document: { version: '4.2' },
    text: 'A double charge is refunded in full, within five days.',
  });
  await support.remember({
    team,
    userId,
    text: 'Anna Keller was charged twice after a move. Check for a second contract.',
  });
  await billing.facts.state({ team, userId, facts: [{ predicate: 'credit_rating', value: 'good' }] });
  await support.facts.state({
    team,
    facts: [{ subject: 'router swap', predicate: 'fee', value: 'free', confidence: 0.8 }],
  });
  await billing.facts.state({
    team,
    facts: [{ subject: 'router swap', predicate: 'fee', value: '19 euros' }],
  });
  await trainee.remember({ team, text: 'Evening wifi drops are usually mended by moving to channel 11.' });
  await trainee.remember({
    team,
    kind: 'procedure',
    title: 'Swap a router',
    messages: ['Check the warranty.', 'Send a return label.', 'Ship the new router.'].map((content) => ({
      role: 'assistant' as const,
      content,
    })),
  });
  await trainee.facts.state({
    team,
    facts: [{ subject: 'line installation', predicate: 'lead_time', value: 'four working days' }],
  });

  for (const other of ['customer-1002', 'customer-1003'])
    await support.remember({ userId: other, text: 'I live in Nantes, and I want to close my account.' });
  await root.erase({ userId: 'customer-1002', reference: 'DSR-1880', suppress: true });
  await root.holds.place({ userId: 'customer-1003', reference: 'CASE-77' });
  await root.erase({ userId: 'customer-1003', reference: 'DSR-1881', receivedAt: ago(35) });
}

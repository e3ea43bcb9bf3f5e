import { compactVerify, createRemoteJWKSet } from 'jose';
import type { Erasure } from '../contract/compliance/erasures.js';
import type { StateFactsReply } from '../contract/facts.js';
import type { RecallReply } from '../contract/recall.js';
import { DAY } from '../platform/time.js';
import { describeErasure } from './describe-erasure.js';

export interface Scene {
  title: string;
  lines: string[];
}

const CONVERSATION = [
  { role: 'user', content: 'Hello, my name is Anna Keller. The wifi drops out every evening.' },
  {
    role: 'assistant',
    content: 'Sorry to hear that, Anna. I have moved your router to channel 11 and updated its firmware.',
  },
  {
    role: 'user',
    content: 'If it happens again, call me on +33 6 12 34 56 78 or write to anna.keller@example.org.',
  },
  { role: 'user', content: 'Also, the March bill was charged twice to my card 4242 4242 4242 4242.' },
  { role: 'assistant', content: 'I have refunded the second charge. It will arrive within five days.' },
  { role: 'user', content: 'Thanks, bye!' },
];

/** A short support conversation, told through the HTTP API. `embedded` fills with what the embedder is given. */
export async function* tellStory({
  url,
  key,
  embedded,
}: {
  url: string;
  key: string;
  embedded: readonly string[];
}): AsyncGenerator<Scene> {
  async function post<Reply>(path: string, body: object): Promise<Reply> {
    const response = await fetch(url + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ userId: 'customer-1001', ...body }),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }

  async function ask(query: string): Promise<string[]> {
    const { route, facts, memories, degraded } = await post<RecallReply>('/recall', { query, topK: 2 });
    const found = [
      ...facts.map(({ predicate, value }) => `${predicate}: ${value}`),
      ...memories.map(({ text }) => text),
    ];
    const caveat = degraded.length > 0 ? `; degraded: ${degraded.join(', ')}` : '';
    return [
      `"${query}"`,
      `route: ${route.intent}; searched: ${route.searched.join(', ') || 'nothing'}${caveat}`,
      ...(found.length > 0 ? found.map((line) => `> ${line}`) : ['> (nothing)']),
    ];
  }

  await post('/memories', { sessionId: 'chat-1', messages: CONVERSATION });
  yield { title: '1. What was said', lines: CONVERSATION.map(({ role, content }) => `${role}: ${content}`) };
  yield {
    title: '2. What the embedder saw (small talk is never embedded)',
    lines:
      embedded.length > 0
        ? [...embedded]
        : ['Nothing: no embedder is available, so recall goes by facts and keywords.'],
  };

  const lastYear = new Date(Date.now() - 365 * DAY).toISOString();
  await post('/facts', { facts: [{ predicate: 'plan', value: 'Home 100', validFrom: lastYear }] });
  yield { title: '3. A factual question goes to the graph', lines: await ask('Which plan am I on?') };
  yield {
    title: '4. A question about the past goes to history',
    lines: await ask('What did we try on the router last time?'),
  };
  yield { title: '5. Small talk searches nothing', lines: await ask('Good morning!') };

  const { facts } = await post<StateFactsReply>('/facts', {
    facts: [{ predicate: 'plan', value: 'Fibre 500' }],
  });
  const change = facts.map(
    ({ predicate, value, supersedes }) =>
      `Billing states ${predicate}: ${value}, which supersedes fact ${supersedes}`,
  );
  yield { title: '6. A fact changes', lines: [...change, ...(await ask('Which plan am I on?'))] };

  const erasure = await post<Erasure>('/erasures', { reference: 'DSR-0001' });
  const { protectedHeader } = await compactVerify(
    erasure.receipt?.jws ?? '',
    createRemoteJWKSet(new URL('/.well-known/jwks.json', url)),
  );
  yield {
    title: '7. The customer asks to be forgotten',
    lines: [
      describeErasure(erasure),
      `Its signature verifies against the published key ${protectedHeader.kid}.`,
    ],
  };
  yield { title: '8. Afterwards', lines: await ask('What did we try on the router last time?') };
}

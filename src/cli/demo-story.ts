/** The story that `memveil demo` tells. Only the titles and the input are fixed: every result comes from the run. */
import { Memveil } from '../client/memveil.js';
import { Jwks, SignedReceipt, type Erasure } from '../contract/compliance/erasures.js';
import type { Message } from '../contract/messages.js';
import { verifyReceipt } from '../forget/erasure/receipts.js';
import { SetupError } from '../platform/errors.js';
import { DAY, toIso } from '../platform/time.js';

export interface Scene {
  title: string;
  lines: string[];
}

export interface DemoServer {
  url: string;
  key: string;
}

const CONVERSATION = [
  { role: 'user', content: 'Hello, my name is Anna Keller. The wifi drops out every evening.' },
  {
    role: 'assistant',
    content: 'Sorry, Anna. I have moved your router to channel 11 and updated its firmware.',
  },
  {
    role: 'user',
    content: 'If it happens again, call me on +33 6 12 34 56 78 or write to anna.keller@example.org.',
  },
  { role: 'user', content: 'Also, the March bill was charged twice to my card 4242 4242 4242 4242.' },
] satisfies Message[];

const ABOUT_PLAN = 'Which plan am I on?';
const ABOUT_PAST = 'What did we try on the router last time?';
const PUBLIC_KEYS = '/.well-known/jwks.json';

/** Plays a support chat through the HTTP API. The caller fills `embedded` with each text that the embedder is given. */
export async function* tellStory(
  { url, key }: DemoServer,
  embedded: ReadonlySet<string>,
): AsyncGenerator<Scene> {
  const memveil = new Memveil({ url, apiKey: key });
  const userId = 'customer-1001';

  /** Two lines: the route that the query took, and the best result. */
  async function ask(query: string): Promise<string[]> {
    const { route, facts, memories, degraded } = await memveil.recall({ userId, query });
    const caveat = degraded.length > 0 ? `; degraded: ${degraded.join(', ')}` : '';
    const [fact] = facts;
    return [
      `route: ${route.intent}; searched: ${route.searched.join(', ') || 'nothing'}${caveat}`,
      `> ${fact ? `${fact.predicate}: ${fact.value}` : (memories[0]?.text ?? '(nothing)')}`,
    ];
  }

  await memveil.remember({ userId, sessionId: 'chat-1', messages: CONVERSATION });
  yield {
    title: '1. An agent stores a support chat',
    lines: CONVERSATION.map(({ role, content }) => `${role}: ${content}`),
  };
  yield {
    title: '2. The texts that were embedded',
    lines:
      embedded.size > 0 ? [...embedded] : ['Nothing. Without an embedder, recall uses facts and keywords.'],
  };

  const oldPlan = { predicate: 'plan', value: 'Home 100', validFrom: toIso(Date.now() - 365 * DAY) };
  await memveil.facts.state({ userId, facts: [oldPlan] });
  yield {
    title: `3. Billing states the plan, ${oldPlan.value}. The customer asks: "${ABOUT_PLAN}"`,
    lines: await ask(ABOUT_PLAN),
  };
  yield { title: `4. A question about the past: "${ABOUT_PAST}"`, lines: await ask(ABOUT_PAST) };
  yield { title: '5. Small talk: "Good morning!"', lines: await ask('Good morning!') };

  const newPlan = { predicate: 'plan', value: 'Fibre 500' };
  await memveil.facts.state({ userId, facts: [newPlan] });
  yield {
    title: `6. Billing changes the plan to ${newPlan.value}. Again: "${ABOUT_PLAN}"`,
    lines: await ask(ABOUT_PLAN),
  };

  const erasure = await memveil.erase({ userId, reference: 'DSR-0001' });
  yield { title: '7. The customer asks to be forgotten', lines: await receiptInWords(erasure, url) };
  yield { title: `8. After the erasure: "${ABOUT_PAST}"`, lines: await ask(ABOUT_PAST) };
}

/** Checks the signature as an auditor would, and reports only what was signed. */
async function receiptInWords({ status, receipt }: Erasure, url: string): Promise<string[]> {
  if (!receipt) throw new SetupError(`The demo's erasure is ${status}, so it has no receipt.`);
  const { keys } = Jwks.parse(await (await fetch(url + PUBLIC_KEYS)).json());
  const verdict = await verifyReceipt(receipt.jws, keys);
  if ('fault' in verdict) throw new SetupError(`The demo's receipt is not valid: ${verdict.fault}.`);

  const { keyDestroyed, stores } = SignedReceipt.parse(verdict.receipt);
  const deletions = stores
    .filter(({ deleted }) => deleted > 0)
    .map(({ store, deleted }) => `${store} ${deleted}`);
  const remaining = stores.reduce((sum, store) => sum + store.remaining, 0);
  return [
    `The receipt says that the customer's encryption key is ${keyDestroyed ? 'destroyed' : 'NOT destroyed'}.`,
    `Entries deleted: ${deletions.join(', ')}. Left on a recount: ${remaining}.`,
    `The receipt's signature verifies against the public key at ${PUBLIC_KEYS}.`,
  ];
}

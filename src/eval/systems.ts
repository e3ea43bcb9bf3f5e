import { systemCaller } from '../auth/permissions.js';
import { RememberRequest, type Memory, type RememberReply } from '../contract/memories.js';
import { RecallRequest, type RecallReply } from '../contract/recall.js';
import { DEFAULT_TENANT } from '../domain/access.js';
import { distinct, itemAt } from '../domain/lists.js';
import { isMemory } from '../domain/records.js';
import { unmask } from '../memory/mask.js';
import { presentMemory } from '../memory/present.js';
import { listMemories } from '../memory/read-memories.js';
import { remember } from '../memory/remember.js';
import { packContext } from '../router/context.js';
import type { RouterParts } from '../router/parts.js';
import { recall } from '../router/recall.js';
import { maskQuery } from '../vault/masking.js';

export type Retrieved = Pick<RecallReply, 'facts' | 'memories' | 'context' | 'degraded'>;

/** One way of finding what a question needs. */
export type System = (question: {
  userId: string;
  query: string;
  topK: number;
  now?: string | undefined;
}) => Promise<Retrieved>;

/** Where dialogues are stored: this process, or a server. */
export interface Store {
  remember(request: object): Promise<RememberReply>;
  unmask(userId: string, text: string): Promise<string>;
}

const caller = systemCaller('cli', DEFAULT_TENANT);
const NO_BUDGET = { maxTokens: Infinity, timeZone: 'UTC' };

export function storeIn(parts: RouterParts): Store {
  return {
    remember: (request) => remember(parts, caller, RememberRequest.parse(request)),
    unmask: async (userId, text) => (await unmask(parts, caller, { userId, text })).text,
  };
}

export function router(parts: RouterParts, intent: RecallRequest['intent']): System {
  return (question) => recall(parts, caller, RecallRequest.parse({ ...question, intent }));
}

/** What an agent has with no memory: the last messages. */
export function lastMessages(parts: RouterParts, count: number): System {
  return async ({ userId }) =>
    asRetrieved((await listMemories(parts, caller, { userId, order: 'newest', limit: count })).items);
}

/** What an agent has with a plain vector store: the nearest messages, whatever they are. */
export function plainVectors(parts: RouterParts): System {
  const { embedder, stores, spaces, tenants, tagger, clock } = parts;
  return async ({ userId, query, topK }) => {
    const space = await spaces.find(await tenants.user(DEFAULT_TENANT, userId));
    if (!space || !embedder) return asRetrieved([]);
    const vector = space.cipher.turn(
      itemAt(await embedder.embed([(await maskQuery(query, { ...space, tagger })).text], 'query'), 0),
    );
    const nearest = await stores.vector.search(space.id, {
      vector,
      filter: { labels: [] },
      now: clock(),
      limit: 4 * topK,
    });
    const ids = distinct(nearest.map(({ record }) => record)).slice(0, topK);
    const records = (await stores.ledger.records.get(space.id, ids)).toSorted(
      (a, b) => ids.indexOf(a.id) - ids.indexOf(b.id),
    );
    return asRetrieved(
      records
        .filter(isMemory)
        .map((record) => presentMemory({ ...space, reveal: false, now: clock() }, record)),
    );
  };
}

function asRetrieved(found: readonly Memory[]): Retrieved {
  const reply = {
    facts: [],
    memories: found.map((memory) => ({ ...memory, score: 0, outdated: false, revision: 0 })),
    session: [],
    degraded: [],
  };
  return { ...reply, context: packContext(reply, NO_BUDGET) };
}

import type { Memory } from '../contract/memories.js';
import { DEFAULT_TENANT } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { isMemory } from '../domain/records.js';
import { estimateTokens } from '../language/token-count.js';
import { distinct, itemAt } from '../platform/lists.js';
import { presentMemory } from '../records/kinds/memory.js';
import { listMemories } from '../remember/list-memories.js';
import type { Services } from '../services.js';
import { maskQuery } from '../vault/tokens/masking.js';
import { bm25 } from './bm25.js';
import { caller, type Retrieved, type System } from './systems.js';

/** How far down its ranking a baseline packs when no `topK` is given. */
const DEPTH = LIMITS.topK;

/** The baselines that recall is compared with, by name. */
export function plainSearches(services: Services): Record<string, System> {
  return {
    ...(services.embedder && { 'plain vector search': plainVectors(services) }),
    'plain BM25': plainKeywords(services),
  };
}

/** The baseline with no memory: the last messages. */
export function lastMessages(services: Services, count: number): System {
  return async ({ userId, maxTokens, reveal }) => {
    const { items } = await listMemories(services, caller, { userId, reveal, order: 'newest', limit: count });
    return packed(items, maxTokens);
  };
}

/** The baseline of a plain vector store: the nearest messages, whatever they are. */
function plainVectors(services: Services): System {
  const { embedder, stores, spaces, tenants, tagger, clock } = services;
  return async ({ userId, query, topK = DEPTH, maxTokens, reveal = false }) => {
    const space = await spaces.find(await tenants.user(DEFAULT_TENANT, userId));
    if (!space || !embedder) return packed([]);
    const { text } = await maskQuery(query, { ...space, tagger });
    const vector = space.cipher.rotateVector(itemAt(await embedder.embed([text], 'query'), 0));

    // A long message has many passages, and summaries are dropped, so the search widens until it has enough.
    for (let limit = 4 * topK; ; limit *= 4) {
      const now = clock();
      const nearest = await stores.vector.search(space.id, { vector, filter: { labels: [] }, now, limit });
      const ids = distinct(nearest.map(({ record }) => record));
      const messages = (await stores.ledger.records.get(space.id, ids))
        .filter(isMemory)
        .filter(({ kind }) => kind === 'message');
      if (messages.length < topK && nearest.length === limit) continue;
      const found = messages.toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)).slice(0, topK);
      return packed(
        found.map((record) => presentMemory({ ...space, reveal, now }, record)),
        maxTokens,
      );
    }
  };
}

/** The baseline of a plain keyword index. It searches and returns unmasked messages. */
export function plainKeywords(services: Services): System {
  let index: { newest: string | undefined; search: (query: string) => Memory[] } | undefined;
  return async ({ userId, query, topK = DEPTH, maxTokens }) => {
    const [last] = (await listMemories(services, caller, { userId, order: 'newest', limit: 1 })).items;
    if (!index || index.newest !== last?.id) {
      const search = bm25(await messagesOf(services, userId), ({ name, text }) => `${name ?? ''} ${text}`);
      index = { newest: last?.id, search };
    }
    return packed(index.search(query).slice(0, topK), maxTokens);
  };
}

async function messagesOf(services: Services, userId: string): Promise<Memory[]> {
  const query = { userId, kind: 'message', history: true, reveal: true, order: 'oldest' } as const;
  const messages: Memory[] = [];
  let cursor: string | undefined;
  do {
    const page = await listMemories(services, caller, { ...query, limit: LIMITS.pageSize, cursor });
    messages.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return messages;
}

/** One plain line for each message, best first. A line that does not fit is skipped. */
function packed(memories: Memory[], maxTokens = Infinity): Retrieved {
  const [lines, used]: [string[], string[]] = [[], []];
  let left = maxTokens;
  for (const { id, at, name, role, text } of memories) {
    const line = `${at.slice(0, 10)} ${name ?? role}: ${text.replace(/\s+/g, ' ')}\n`;
    const tokens = estimateTokens(line);
    if (tokens > left) continue;
    left -= tokens;
    lines.push(line);
    used.push(id);
  }
  return { facts: [], memories, used, context: lines.join('').trimEnd(), degraded: [] };
}

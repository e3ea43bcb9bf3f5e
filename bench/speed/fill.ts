import { randomUUID } from 'node:crypto';
import type { TokenEntry } from '../../dist/detect/known-values/entry.js';
import { DEFAULT_TENANT } from '../../dist/domain/access.js';
import type { MaskedText } from '../../dist/domain/brands.js';
import { isMemory, MEMORY_KINDS, type MemoryBody, type MemoryRecord } from '../../dist/domain/records.js';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { load } from '../../dist/eval/evaluate.js';
import { storeIn } from '../../dist/eval/systems.js';
import type { Embedder } from '../../dist/models/embedder.js';
import { chunks, distinct, itemAt } from '../../dist/platform/lists.js';
import { newRecord } from '../../dist/records/new-record.js';
import type { Services } from '../../dist/services.js';
import { openMemory, sealMemory } from '../../dist/vault/bodies.js';
import { passagesOf } from '../../dist/vault/passages.js';
import { sealEntry } from '../../dist/vault/tokens/entries.js';
import { maskedNow } from '../../dist/vault/tokens/masked-now.js';
import { NO_TAGGER, withSite, type Environment } from './site.js';

/** Users who have had the same conversations. */
export interface Cohort extends Pick<Dialogue, 'turns'> {
  userIds: readonly string[];
}

interface Original {
  values: TokenEntry[];
  memories: { record: MemoryRecord; body: MemoryBody; vectors: Float32Array[] }[];
}

/** Few enough for one statement to meet a store's deadline. */
const MEMORIES_PER_COMMIT = 1000;

/**
 * The first user of each cohort is written as any agent writes. The others get that user's masked memories and
 * vectors, sealed and turned by keys of their own, which spares the detectors and the model.
 */
export function fill(environment: Environment, cohorts: readonly Cohort[]): Promise<void> {
  return withSite(
    { ...environment, ...NO_TAGGER, MEMVEIL_SWEEP_SECONDS: '0' },
    async (site) => {
      const { services } = site.app;
      for (const { turns, userIds } of cohorts) {
        const userId = itemAt(userIds, 0);
        await load(storeIn(services), [{ userId, turns, questions: [] }]);
        const original = await originalOf(services, remembering(site.embedder), userId);
        for (const copy of userIds.slice(1)) await copyTo(services, copy, original);
      }
    },
    remembering,
  );
}

const embedded = new Map<string, Float32Array>();

/** Embeds each text once in the life of this process. */
export function remembering(embedder: Embedder): Embedder {
  return {
    ...embedder,
    async embed(texts, purpose) {
      const fresh = distinct(texts).filter((text) => !embedded.has(text));
      const vectors = fresh.length > 0 ? await embedder.embed(fresh, purpose) : [];
      fresh.forEach((text, i) => embedded.set(text, itemAt(vectors, i)));
      return texts.flatMap((text) => embedded.get(text) ?? []);
    },
  };
}

async function originalOf(services: Services, embedder: Embedder, userId: string): Promise<Original> {
  const space = await services.spaces.find(await services.tenants.user(DEFAULT_TENANT, userId));
  if (!space) throw new Error('The first user of a cohort was not stored.');
  // Consolidation would merge the turns that are used over again, and leave fewer memories than are claimed.
  await services.spaces.change(space.id, async () => ({ change: { episodes: null }, result: null }));
  const memories: Original['memories'] = [];
  const query = { kinds: MEMORY_KINDS, labels: [], liveAt: services.clock(), limit: 500 };
  for await (const page of space.records.pages(query)) {
    for (const record of page.filter(isMemory).filter(({ kind }) => kind === 'message')) {
      const body = openMemory(space, record);
      const text: MaskedText = maskedNow(space, record, body.text);
      const vectors = await embedder.embed(passagesOf(text, record.vectorIds.length), 'passage');
      memories.push({ record, body, vectors });
    }
  }
  return { values: space.values.entries, memories };
}

async function copyTo(services: Services, userId: string, { values, memories }: Original): Promise<void> {
  const user = await services.tenants.user(DEFAULT_TENANT, userId);
  for (const batch of chunks(memories, MEMORIES_PER_COMMIT)) {
    const { id, points } = await services.spaces.write({ user, team: null }, null, async (space) => {
      const put: MemoryRecord[] = [];
      for (const { record, body } of batch) {
        const { kind, at, retention, expiresAt, valueIds, vectorIds } = record;
        const session = await services.tenants.session(user, body.sessionId ?? undefined);
        const copy = newRecord(space, { kind, agent: body.agent, session, now: services.clock() });
        const ids = vectorIds.map(() => randomUUID());
        put.push(sealMemory(space, { ...copy, at, retention, expiresAt, valueIds, vectorIds: ids }, body));
      }
      const turned = put.flatMap(({ id: record, vectorIds, at, expiresAt, labels }, i) =>
        itemAt(batch, i).vectors.map((vector, passage) => ({
          id: itemAt(vectorIds, passage),
          vector: space.cipher.rotateVector(vector),
          record,
          at,
          expiresAt,
          labels,
        })),
      );
      const addValues = space.values.isEmpty ? values.map((entry) => sealEntry(space.cipher, entry)) : [];
      return { change: { put, addValues }, result: { id: space.id, points: turned } };
    });
    await services.stores.vector.put(id, points);
  }
}

import { randomUUID } from 'node:crypto';
import type { TokenEntry } from '../../dist/detect/known-values/entry.js';
import { DEFAULT_TENANT } from '../../dist/domain/access.js';
import { isMemory, type MemoryBody, type MemoryRecord } from '../../dist/domain/records.js';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { load } from '../../dist/eval/evaluate.js';
import { storeIn } from '../../dist/eval/systems.js';
import { recordEmbedder } from '../../dist/indexing/embedder-record.js';
import { writeDueSegments } from '../../dist/indexing/keywords/write-segments.js';
import { updatePeopleIndex } from '../../dist/indexing/people/update-index.js';
import { chunks, itemAt } from '../../dist/platform/lists.js';
import { newRecord } from '../../dist/records/new-record.js';
import type { Services } from '../../dist/services.js';
import { withStandingLabel } from '../../dist/understanding/apply-heads.js';
import { openMemory, sealMemory } from '../../dist/vault/bodies.js';
import { passagesOf } from '../../dist/vault/passages.js';
import { sealEntry } from '../../dist/vault/tokens/entries.js';
import { maskedNow } from '../../dist/vault/tokens/masked-now.js';
import { withFolder } from '../support/files.js';
import { userWith } from '../support/locomo.js';
import { stretchOf, type Cohort } from './people.js';
import { withSite, type Environment } from './site.js';

interface Memory {
  record: MemoryRecord;
  body: MemoryBody;
  vectors: Float32Array[];
}

/** All the conversations, as memveil stored them for one user. */
interface Original {
  values: TokenEntry[];
  memories: Memory[];
}

/** Few enough for one statement to meet a store's deadline. */
const MEMORIES_PER_COMMIT = 1000;

let written: Promise<Original> | undefined;

/**
 * The conversations are written once, as any agent writes. Each user then gets a stretch of those masked memories and
 * vectors, sealed and turned by keys of their own. Last comes the background work that a server does after writes.
 */
export async function fill(
  environment: Environment,
  dialogues: readonly Dialogue[],
  cohorts: readonly Cohort[],
): Promise<void> {
  const { values, memories } = await (written ??= writeOriginal(dialogues));
  await withSite(
    environment,
    async ({ app: { services }, embedder }) => {
      await recordEmbedder(services.stores.ledger, embedder);
      for (const cohort of cohorts) {
        const own = stretchOf(memories, cohort).map(({ item, round }) => ({
          ...item,
          body: { ...item.body, sessionId: `${round}/${item.body.sessionId}` },
        }));
        const used = new Set(own.flatMap(({ record }) => record.valueIds));
        for (const userId of cohort.userIds)
          await copyTo(services, userId, { memories: own, values: values.filter(({ id }) => used.has(id)) });
      }
      await writeDueSegments(services);
      await updatePeopleIndex(services);
    },
    { timers: false },
  );
}

function writeOriginal(dialogues: readonly Dialogue[]): Promise<Original> {
  const user = userWith(dialogues.flatMap(({ turns }) => turns).length, dialogues);
  return withFolder((folder) =>
    withSite(
      { MEMVEIL_DATA_DIR: folder },
      async ({ app: { services }, embedder }) => {
        await load(storeIn(services), [user]);
        const space = await services.spaces.find(await services.tenants.user(DEFAULT_TENANT, user.userId));
        if (!space) throw new Error('The conversations were not stored.');
        const memories: Memory[] = [];
        const query = { kinds: ['message' as const], labels: [], liveAt: services.clock(), limit: 50 };
        for await (const page of space.records.pages(query)) {
          const read = page.filter(isMemory).map(async (record) => {
            const body = openMemory(space, record);
            const passages = passagesOf(maskedNow(space, record, body.text), record.vectorIds.length);
            return { record, body, vectors: await embedder.embed(passages, 'passage') };
          });
          memories.push(...(await Promise.all(read)));
        }
        return { values: space.values.entries, memories };
      },
      { timers: false },
    ),
  );
}

async function copyTo(services: Services, userId: string, { values, memories }: Original): Promise<void> {
  const user = await services.tenants.user(DEFAULT_TENANT, userId);
  for (const batch of chunks(memories, MEMORIES_PER_COMMIT)) {
    const { id, points } = await services.spaces.write({ user, userId, team: null }, null, async (space) => {
      const put: MemoryRecord[] = [];
      for (const { record, body } of batch) {
        const { kind, at, retention, expiresAt, valueIds, vectorIds } = record;
        const session = await services.tenants.session(user, body.sessionId ?? undefined);
        const copy = newRecord(space, { kind, agent: body.agent, session, now: services.clock() });
        const ids = vectorIds.map(() => randomUUID());
        const labels = withStandingLabel(space.cipher, copy.labels, body.reading);
        put.push(
          sealMemory(space, { ...copy, at, retention, expiresAt, valueIds, labels, vectorIds: ids }, body),
        );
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

/** The peer: mem0's open-source package in this process, on its own SQLite store, with memveil's embedding model. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import type { Dialogue, Turn } from '../../dist/eval/data-set.js';
import type { Embedder } from '../../dist/models/embedder.js';
import { distinct, itemAt } from '../../dist/platform/lists.js';
import { composeMasked } from '../../dist/vault/passages.js';
import { timed } from '../support/timing.js';
import { TOP_K } from './latency.js';
import { stretchOf, type Ask, type Crowd } from './people.js';

const VERSION = '3.3.1';
const INSTALLED = resolve('.cache', `mem0-${VERSION}`);

/** As much of mem0's `Memory` as is used here. */
interface Memory {
  add(messages: object[], options: object): Promise<unknown>;
  search(query: string, options: object): Promise<{ results: { metadata: { sourceId?: string } }[] }>;
}

export interface Mem0 {
  /** With `infer: false`, which stores the message as it is and calls no LLM. */
  add(userId: string, turn: Omit<Turn, 'sessionId'>): Promise<unknown>;
  /** Gives the source ids of what it finds. A message that has none comes as an empty id. */
  search(ask: Ask, topK: number): Promise<string[]>;
  /** Copies a user's rows from another store into this one. */
  copy(from: Mem0, original: string, userId: string): void;
  file: string;
}

/** Opens the store of that name in the folder, or makes it. */
export async function openMem0(folder: string, name: string, embedder: Embedder): Promise<Mem0> {
  const embed = async (texts: string[]): Promise<number[][]> =>
    (
      await embedder.embed(
        texts.map((text) => composeMasked(text)),
        'passage',
      )
    ).map((vector) => [...vector]);
  const embedQuery = async (text: string): Promise<number[]> => itemAt(await embed([text]), 0);
  const file = join(folder, `${name}.db`);
  const memory = new (memoryClass(folder))({
    embedder: { provider: 'langchain', config: { model: { embedQuery, embedDocuments: embed } } },
    vectorStore: { provider: 'memory', config: { dbPath: file, dimension: (await embedQuery(name)).length } },
    llm: { provider: 'openai', config: { apiKey: 'never-called', baseURL: 'http://127.0.0.1:9' } },
    historyDbPath: join(folder, `${name}-history.db`),
  });

  const mem0: Mem0 = {
    file,
    // It has no field for the speaker, so the name goes into the text, where its search can use it.
    add: (userId, { role, name: speaker, content, sourceId }) =>
      memory.add([{ role, content: speaker ? `${speaker}: ${content}` : content }], {
        userId,
        infer: false,
        metadata: { sourceId },
      }),
    async search({ userId, query }, topK) {
      const { results } = await memory.search(query, { filters: { user_id: userId }, topK });
      return results.map(({ metadata }) => metadata.sourceId ?? '');
    },
    copy(from, original, userId) {
      const db = new Database(file);
      db.prepare('attach ? as source').run(from.file);
      db.prepare(
        `insert into main.vectors
         select :userId || id, vector, json_set(payload, '$.user_id', :userId) from source.vectors
         where payload ->> '$.user_id' = :original`,
      ).run({ original, userId });
      db.close();
    },
  };
  // It makes its tables when it is first used.
  await mem0.search({ userId: 'nobody', query: 'anything' }, 1);
  return mem0;
}

/** A store for each user of the crowd, with the same turns that memveil has for them. */
export async function fillMem0(
  folder: string,
  embedder: Embedder,
  dialogues: readonly Dialogue[],
  { cohorts }: Crowd,
): Promise<Map<string, Mem0>> {
  const [turns, stores] = [dialogues.flatMap((dialogue) => dialogue.turns), new Map<string, Mem0>()];
  for (const [i, cohort] of cohorts.entries()) {
    const original = await openMem0(folder, `cohort-${i}`, remembering(embedder));
    for (const { item } of stretchOf(turns, cohort)) await original.add('original', item);
    for (const userId of cohort.userIds) {
      const store = await openMem0(folder, userId, embedder);
      store.copy(original, 'original', userId);
      stores.set(userId, store);
    }
  }
  return stores;
}

export async function timeSearch(store: Mem0 | undefined, ask: Ask): Promise<number> {
  const { result, ms } = await timed(async () => store?.search(ask, TOP_K));
  if (!result?.length) throw new Error(`mem0 found nothing for "${ask.query}".`);
  return ms;
}

const embedded = new Map<string, Float32Array>();

/** Embeds each text once in the life of this process, for work that is not timed. */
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

/** Installs the package beside the project on first use. It finds better-sqlite3, natural and compromise in ours. */
function memoryClass(folder: string): new (config: object) => Memory {
  if (!existsSync(join(INSTALLED, 'node_modules', 'mem0ai'))) {
    const quietly = ['--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', '--prefix', INSTALLED, ...quietly, `mem0ai@${VERSION}`], {
      stdio: ['ignore', 2, 2],
    });
  }
  // It reads these as it loads.
  Object.assign(process.env, { MEM0_TELEMETRY: 'false', MEM0_DIR: folder });
  const load = createRequire(join(INSTALLED, 'package.json'));
  return (load('mem0ai/oss') as { Memory: new (config: object) => Memory }).Memory;
}

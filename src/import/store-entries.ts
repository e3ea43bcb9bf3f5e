import type { Layer } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { isLive, isMemory, MEMORY_KINDS } from '../domain/records.js';
import { canonicalJson } from '../platform/json.js';
import { itemAt } from '../platform/lists.js';
import { remember } from '../remember/remember.js';
import { openMemory } from '../vault/bodies.js';
import { agentLabel, labelsOf, seriesKey, sourceKeyOf } from '../vault/labels.js';
import { sizeOf, type Entry } from './entry.js';
import { reasonOf } from './report.js';
import { findSpace, writeOrSplit, type Run } from './run.js';

const BATCH = { messages: 100, characters: 200_000 };

/** The prefix of source ids that the import derives from a message. Such an id never names a different text. */
export const DERIVED = 'import:';

/** Stores entries that have source ids, in their order. Facts are extracted only if `layers` has `facts`. */
export async function storeEntries(
  run: Run,
  entries: Iterable<Entry>,
  layers: readonly Layer[],
): Promise<void> {
  for (const batch of batchesOf(entries)) {
    await writeOrSplit(
      batch,
      (rows) => storeBatch(run, rows, layers),
      ({ position, original }, error) => {
        if (original) run.scratch.setId(original.id, null);
        run.report.reject(position, reasonOf(error));
      },
    );
  }
}

/** Groups neighbouring entries that fit one request. One request makes one version of a titled note, so a version is not split. */
function* batchesOf(entries: Iterable<Entry>): Iterable<Entry[]> {
  let [batch, shared, characters]: [Entry[], string, number] = [[], '', 0];
  for (const entry of entries) {
    const own = canonicalJson([entry.agent, entry.request, entry.original?.version]);
    const isFull =
      entry.request.title === undefined
        ? batch.length >= BATCH.messages || characters >= BATCH.characters
        : batch.length >= LIMITS.messages;
    if (batch.length > 0 && (own !== shared || isFull)) {
      yield batch;
      [batch, characters] = [[], 0];
    }
    batch.push(entry);
    shared = own;
    characters += sizeOf(entry);
  }
  if (batch.length > 0) yield batch;
}

const sourceIdOf = ({ message }: Entry): string => message.sourceId ?? '';

async function storeBatch(run: Run, batch: readonly Entry[], layers: readonly Layer[]): Promise<void> {
  const { request, agent } = itemAt(batch, 0);
  const ids = await storedAmong(run, batch);
  const seen = new Set(ids.keys());
  // A source id from the file is sent again, so that a different text under that id is rejected and not skipped.
  const sent = batch.filter(
    (entry) => !seen.has(sourceIdOf(entry)) || !(entry.original || sourceIdOf(entry).startsWith(DERIVED)),
  );
  const refused = new Set<Entry | undefined>();
  if (run.writing && sent.length > 0) {
    const messages = sent.map(({ message }) => message);
    const { memories, skipped } = await remember(
      run.writing.services,
      { ...run.caller, agent, layers },
      { ...request, messages },
    );
    for (const { id, sourceId } of memories) ids.set(sourceId ?? '', id);
    for (const { message, type } of skipped) if (type === 'special_category') refused.add(sent[message]);
  }

  for (const entry of batch) {
    if (refused.has(entry)) {
      run.report.count('skipped', 'special_category');
      if (entry.original) run.scratch.setId(entry.original.id, null);
      continue;
    }
    const sourceId = sourceIdOf(entry);
    run.report.count(seen.has(sourceId) ? 'existing' : 'imported', 'memory');
    seen.add(sourceId);
    const id = ids.get(sourceId);
    if (entry.original && id !== undefined) run.scratch.setId(entry.original.id, id);
  }
  await run.writing?.embedding.follow(sent.length);
}

/** The ids of the memories that are there already, by source id. */
async function storedAmong(run: Run, batch: readonly Entry[]): Promise<Map<string, string>> {
  const { request, agent } = itemAt(batch, 0);
  const { userId = '', sessionId, title } = request;
  const ids = new Map<string, string>();
  const space = await findSpace(run, userId, sessionId);
  if (!space || !run.services) return ids;
  const { tenants } = run.services;
  const session = await tenants.session(await tenants.user(run.caller.tenant, userId), sessionId);
  const privateTo = request.private ? agentLabel(space.cipher, agent) : null;
  const now = run.clock();

  const sourceIds = new Map(
    batch.map(sourceIdOf).map((sourceId) => [sourceKeyOf(space, session, sourceId, privateTo), sourceId]),
  );
  for (const record of await space.records.bySourceKey([...sourceIds.keys()])) {
    const sourceId = record.sourceKey === null ? undefined : sourceIds.get(record.sourceKey);
    if (sourceId !== undefined && isLive(record, now)) ids.set(sourceId, record.id);
  }

  // An export may be imported into the installation that made it.
  const originals = new Map(batch.flatMap((entry) => (entry.original ? [[entry.original.id, entry]] : [])));
  for (const record of originals.size > 0 ? await space.records.get([...originals.keys()]) : []) {
    const entry = originals.get(record.id);
    if (entry && isLive(record, now)) ids.set(sourceIdOf(entry), record.id);
  }

  // A titled note has no source key, and its versions may share a source id.
  if (title === undefined) return ids;
  const labels = labelsOf(space, {
    session,
    series: seriesKey(space, title),
    agent,
  });
  for await (const page of space.records.pages({
    kinds: MEMORY_KINDS,
    labels,
    liveAt: now,
    limit: LIMITS.pageSize,
  })) {
    for (const record of page.filter(isMemory)) {
      const { sourceId, text } = openMemory(space, record);
      const same = batch.find(
        (entry) =>
          sourceIdOf(entry) === sourceId &&
          Date.parse(entry.message.at ?? '') === record.at &&
          (sourceId.startsWith(DERIVED) || entry.message.content === space.values.restore(text)),
      );
      if (same) ids.set(sourceIdOf(same), record.id);
    }
  }
  return ids;
}

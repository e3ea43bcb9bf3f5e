import { eventOf } from '../../audit/events.js';
import { systemCaller } from '../../auth/permissions.js';
import { INDEXES } from '../../domain/records.js';
import { fillAll, startAnew, type Rebuild } from '../../indexing/reindex.js';
import type { MemoryParts } from '../../memory-parts.js';
import type { Progress } from '../../platform/progress.js';
import { resumeErasures, type Resumed } from '../erasure/advance.js';
import { replayJournal } from './replay.js';

export interface Restored extends Rebuild {
  erasures: Resumed;
  /** Users whose key is newer than the key store's backup. They cannot be read. */
  usersWithoutKey: number;
}

/** Empties the indexes and the cache, replays the journal, and only then indexes what is left. */
export async function finishRestore(parts: MemoryParts, progress: Progress): Promise<Restored> {
  const { ledger, keys, cache } = parts.stores;
  for (const index of INDEXES) await startAnew(parts, index);
  await cache.clear();
  const tenants = (await ledger.audit.chains()).map(({ tenant }) => tenant);
  await parts.audit.flush(
    tenants.map((tenant) => eventOf(systemCaller('cli', tenant), 'restore', null, [], parts.clock())),
  );

  await replayJournal(parts, Infinity);
  const erasures = await resumeErasures(parts);
  let usersWithoutKey = 0;
  for (const tenant of tenants) {
    for await (const { id, fenced } of ledger.spaces.each(tenant))
      if (!fenced && !(await keys.get({ kind: 'space', id }))) usersWithoutKey++;
  }
  return { erasures, usersWithoutKey, ...(await fillAll(parts, INDEXES, progress)) };
}

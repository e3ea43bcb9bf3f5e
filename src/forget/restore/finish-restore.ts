import { systemCaller } from '../../auth/permissions.js';
import { eventOf } from '../../domain/audit.js';
import { INDEXES } from '../../domain/records.js';
import { updatePeopleIndex } from '../../indexing/people/update-index.js';
import { fillAll, startAnew, type Rebuild } from '../../indexing/reindex.js';
import type { Progress } from '../../platform/progress.js';
import type { Services } from '../../services.js';
import { resumeCases } from '../deletion/advance-case.js';
import type { Resumed } from '../erasure/outcome.js';
import { resumeErasures } from '../erasure/resume.js';
import { replayJournal } from './replay.js';

export interface Restored extends Rebuild {
  erasures: Resumed;
  /** Users whose key is newer than the key store's backup. They cannot be read. */
  usersWithoutKey: number;
}

/** Empties the indexes and the cache, replays the journal, and only then indexes what is left. */
export async function finishRestore(services: Services, progress: Progress): Promise<Restored> {
  const { ledger, keys, cache } = services.stores;
  for (const index of INDEXES) await startAnew(services, index);
  await cache.clear();
  const tenants = (await ledger.audit.chains()).map(({ tenant }) => tenant);
  await services.audit.flush(
    tenants.map((tenant) => eventOf(systemCaller('cli', tenant), 'restore', null, [], services.clock())),
  );

  await replayJournal(services, Infinity);
  const erasures = await resumeErasures(services);
  await resumeCases(services);
  await updatePeopleIndex(services, { progress });
  let usersWithoutKey = 0;
  for (const tenant of tenants) {
    for await (const { id, fenced } of ledger.spaces.each(tenant))
      if (!fenced && !(await keys.get({ kind: 'space', id }))) usersWithoutKey++;
  }
  return { erasures, usersWithoutKey, ...(await fillAll(services, INDEXES, progress)) };
}

import type { LedgerRecord, Stored } from '../domain/records.js';
import type { OpenSpace } from '../vault/spaces.js';

export interface LocatedRecord<R extends LedgerRecord = LedgerRecord> {
  space: OpenSpace;
  record: Stored<R>;
}

/** Finds records by id in whichever of these spaces has them. */
export async function lookUp(
  spaces: readonly (OpenSpace | null)[],
  ids: readonly string[],
  counts: (space: OpenSpace, record: Stored) => boolean,
): Promise<Map<string, LocatedRecord>> {
  const found = new Map<string, LocatedRecord>();
  for (const space of spaces.filter((open) => open !== null))
    for (const record of await space.records.get(ids))
      if (counts(space, record)) found.set(record.id, { space, record });
  return found;
}

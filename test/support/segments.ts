import { openSegment } from '../../src/indexing/keywords/segment.js';
import { EVEN_RESTRICTED } from '../../src/vault/space-records.js';

/** What a user's stored segments hold, as anyone with the key could read it. */
export async function memoriesInSegments({ stores, services }, id: string) {
  const stored = await stores.ledger.segments.from(id, 0, 1000);
  const space = stored.length > 0 && (await services.spaces.get(id, EVEN_RESTRICTED));
  return space ? stored.flatMap((segment) => openSegment(space, segment)?.memories ?? []) : [];
}

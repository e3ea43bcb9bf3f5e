import { userFor } from '../../auth/permissions.js';
import type { ErasurePreview } from '../../contract/compliance/erasures.js';
import type { Caller } from '../../domain/access.js';
import { ifDown } from '../../platform/errors.js';
import type { Services } from '../../services.js';
import type { Space } from '../../stores/ledger/port.js';
import type { Stores } from '../../stores/stores.js';
import { countIn, LOCATION_NAMES, LOCATIONS } from './counts.js';

/** A store that is down has a count of null. */
export async function previewOf(
  stores: Stores,
  spaces: AsyncIterable<Space> | Space[],
): Promise<ErasurePreview> {
  const counts = LOCATION_NAMES.map((store) => ({
    store,
    adapter: stores[LOCATIONS[store].store].adapter,
    count: 0 as number | null,
  }));
  const preview: ErasurePreview = { status: 'preview', users: 0, held: 0, stores: counts };
  for await (const { id, team, held } of spaces) {
    preview.users += Number(team === null);
    preview.held += Number(held);
    for (const line of counts) {
      const { store, count: before } = line;
      if (before !== null)
        line.count = await countIn(stores, store, id).then((count) => before + count, ifDown(null));
    }
  }
  return preview;
}

/** What an erasure would remove, by each store's own count. Changes nothing. */
export async function previewErasure(
  services: Services,
  caller: Caller,
  userId: string | undefined,
): Promise<ErasurePreview> {
  const space = await services.stores.ledger.spaces.find(await userFor(services.tenants, caller, userId));
  return previewOf(services.stores, space ? [space] : []);
}

import { personFor } from '../../auth/permissions.js';
import { detailsOf } from '../../cases/details.js';
import { noMatchNotice } from '../../cases/no-match.js';
import { referenceWarnings } from '../../cases/personal-reference.js';
import type { ErasurePreview, ErasureRequest } from '../../contract/compliance/erasures.js';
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
  request: ErasureRequest,
): Promise<ErasurePreview> {
  const { userId } = request;
  const { reference } = detailsOf(request, services.clock());
  const user = await personFor(services, caller, request);
  const space = await services.stores.ledger.spaces.find(user);
  return {
    notice: space ? undefined : await noMatchNotice(services, caller, userId, 'nothing would be erased'),
    ...(await previewOf(services.stores, space ? [space] : [])),
    warnings: await referenceWarnings(services, caller.tenant, reference ?? undefined, {
      user,
      named: [userId],
    }),
  };
}

import { placeFor } from '../auth/permissions.js';
import type { UnmaskReply, UnmaskRequest } from '../contract/masking.js';
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { mapWithPauses } from '../platform/pause.js';
import { liveValueIds } from '../records/storage-masking.js';
import type { Services } from '../services.js';
import { valueIdsIn } from '../vault/tokens/masking.js';

/** A long text is restored in pieces. Each ends before a bracket, so no token is cut. */
const TOKENS_AT_ONCE = /[^]{1,10000}[^[]*/g;

/** Restores the live tokens in a text, and audits the reveal. */
export async function unmask(
  services: Services,
  caller: Caller,
  request: UnmaskRequest,
): Promise<UnmaskReply> {
  const { user, team } = await placeFor(services.tenants, caller, request, 'read');
  let { text } = request;
  for (const party of [user, team]) {
    const space = party && (await services.spaces.find(party));
    if (!space) continue;
    const now = services.clock();
    const live = new Set(
      await liveValueIds(services.stores.ledger, space.id, valueIdsIn([request.text], space.values), now),
    );
    await services.audit.flush([eventOf(caller, 'reveal', space.id, [...live], now)]);
    const pieces = await mapWithPauses(text.match(TOKENS_AT_ONCE) ?? [], (piece) =>
      space.values.restore(piece, ({ id }) => live.has(id)),
    );
    text = pieces.join('');
  }
  return { text };
}

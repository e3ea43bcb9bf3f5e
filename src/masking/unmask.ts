import { placeFor } from '../auth/permissions.js';
import type { UnmaskReply, UnmaskRequest } from '../contract/masking.js';
import { hasScope, type Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { mapWithPauses } from '../platform/pause.js';
import { sessionIn } from '../records/read.js';
import type { Services } from '../services.js';
import { senderLabel } from '../vault/labels.js';
import { liveValueIds } from '../vault/tokens/live-values.js';
import { valueIdsIn } from '../vault/tokens/masking.js';

/** A long text is restored in pieces. Each ends before a bracket, so no token is cut. */
const TOKENS_AT_ONCE = /[^]{1,10000}[^[]*/g;

/**
 * Restores the live tokens in a text, and audits the reveal. Without `pii:reveal`, the caller gets back only the values
 * that it has sent itself. Otherwise it could read the whole vault by counting up tokens.
 */
export async function unmask(
  services: Services,
  caller: Caller,
  request: UnmaskRequest,
): Promise<UnmaskReply> {
  const { ledger } = services.stores;
  const place = await placeFor(services.tenants, caller, request, 'read');
  const session = await sessionIn(services, place, request.sessionId);
  let { text } = request;
  for (const party of [place.user, place.team]) {
    const space = party && (await services.spaces.find(party));
    if (!space) continue;
    const now = services.clock();
    const asked = valueIdsIn([request.text], space.values);
    const allowed = hasScope(caller, 'pii:reveal')
      ? asked
      : await ledger.values.sentBy(space.id, senderLabel(space.cipher, caller.agent, session), asked, now);
    const live = new Set(await liveValueIds(ledger, space.id, allowed, now));
    await services.audit.flush([eventOf(caller, 'reveal', space.id, [...live], now)]);
    const pieces = await mapWithPauses(text.match(TOKENS_AT_ONCE) ?? [], (piece) =>
      space.values.restore(piece, ({ id }) => live.has(id)),
    );
    text = pieces.join('');
  }
  return { text };
}

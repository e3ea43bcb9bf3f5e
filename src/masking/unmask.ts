import { placeFor } from '../auth/permissions.js';
import { TokenWriter } from '../chat/token-writer.js';
import type { WrittenToken } from '../chat/written-tokens.js';
import type { UnmaskReply, UnmaskRequest } from '../contract/masking.js';
import { hasScope, type Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { Blind } from '../domain/brands.js';
import { distinct } from '../platform/lists.js';
import { pause } from '../platform/pause.js';
import { sessionIn } from '../records/read.js';
import type { Services } from '../services.js';
import { senderLabel } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { liveValueIds } from '../vault/tokens/live-values.js';
import { writtenTokensOf } from '../vault/tokens/lookalikes.js';
import { valueIdsIn } from '../vault/tokens/masking.js';

/** Restores the live tokens in a text, however a model wrote them, and audits the reveal. */
export async function unmask(
  services: Services,
  caller: Caller,
  request: UnmaskRequest,
): Promise<UnmaskReply> {
  const { text, format = 'text' } = request;
  const place = await placeFor(services.tenants, caller, request, 'read');
  const session = await sessionIn(services, place, request.sessionId);
  const spaces: OpenSpace[] = [];
  for (const party of [place.user, place.team]) {
    const space = party && (await services.spaces.find(party));
    if (space) spaces.push(space);
  }

  const isToken = ({ form, spelling }: WrittenToken): boolean =>
    form === 'exact' || !spaces.some(({ values }) => values.isLookalike(spelling));
  const written = writtenTokensOf(services.policies(caller.tenant)).find(text).filter(isToken);
  await pause();
  const tokens = distinct(written.map(({ token }) => token));
  const values = new Map<string, string>();
  for (const space of spaces) {
    const revealed = await reveal(services, caller, { space, session }, tokens);
    for (const token of tokens) {
      const entry = space.values.entryOf(token);
      if (entry?.spelling && revealed.has(entry.id)) values.set(token, entry.spelling);
    }
  }
  await pause();
  return { text: new TokenWriter(format).write(text, written, ({ token }) => values.get(token)) };
}

/**
 * The ids of the tokens' values that the caller may see. Without `pii:reveal`, those are only the values that it has
 * sent itself. Otherwise it could read the whole vault by counting up tokens.
 */
async function reveal(
  { stores: { ledger }, clock, audit }: Services,
  caller: Caller,
  { space, session }: { space: OpenSpace; session: Blind | null },
  tokens: readonly string[],
): Promise<Set<string>> {
  const now = clock();
  const asked = valueIdsIn(tokens, space.values);
  const allowed = hasScope(caller, 'pii:reveal')
    ? asked
    : await ledger.values.sentBy(space.id, senderLabel(space.cipher, caller.agent, session), asked, now);
  const live = await liveValueIds(ledger, space.id, allowed, now);
  await audit.flush([eventOf(caller, 'reveal', space.id, live, now)]);
  return new Set(live);
}

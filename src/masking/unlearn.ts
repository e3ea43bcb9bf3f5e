import { placeFor, requireScope, requireUnbound } from '../auth/permissions.js';
import type { UnlearnRequest, Unlearnt } from '../contract/unlearning.js';
import type { TokenEntry } from '../detect/known-values/entry.js';
import { foldedWords } from '../detect/known-values/identity.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { eventOf } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import { LIMITS } from '../domain/limits.js';
import { isLive, isMemory } from '../domain/records.js';
import { numberedTokensIn } from '../domain/tokens.js';
import { applyLease, isInUse } from '../indexing/outbox.js';
import { invalidField, MemveilError } from '../platform/errors.js';
import { distinct, idsOf } from '../platform/lists.js';
import type { Services } from '../services.js';
import { leaseFor } from '../stores/ledger/jobs.js';
import type { Lease } from '../stores/ledger/port.js';
import { EVEN_RESTRICTED } from '../vault/space-records.js';
import type { OpenSpace } from '../vault/spaces.js';
import { sealEntry } from '../vault/tokens/entries.js';
import { liveValueIds } from '../vault/tokens/live-values.js';

/**
 * Declares that a value is not personal. The value is no longer masked, stored text shows it again, and the
 * vectors of that text are made again.
 */
export async function unlearn(
  services: Services,
  caller: Caller,
  request: UnlearnRequest,
): Promise<Unlearnt> {
  if (request.everywhere) return unlearnEverywhere(services, caller, request);
  requireScope(caller, 'memory:write');
  const { team, user } = await placeFor(services.tenants, caller, request, 'write');
  if (team) requireUnbound(caller, "unlearn a team's value");
  const space = await services.spaces.find(team ?? user);
  if (space && (await entriesFor(services, space, request.value)).length > 0)
    return unlearnIn(services, caller, space.id, request);
  const reason =
    'No such value is masked for exactly this user or team. Check the id, and give the value as it was written, or its token.';
  throw new MemveilError('not_found', reason, { field: 'value' });
}

/**
 * Adds the value to the allow list first, so that no vault learns it again during the walk over the spaces.
 * If the walk is interrupted, the request can be repeated.
 */
async function unlearnEverywhere(
  services: Services,
  caller: Caller,
  request: UnlearnRequest,
): Promise<Unlearnt> {
  requireScope(caller, 'admin');
  requireUnbound(caller, 'unlearn a value for every user');
  if (numberedTokensIn(request.value).length > 0)
    throw invalidField(
      'value',
      'is a token, which stands for a different value for each user. Give the value itself',
    );

  if (!request.dryRun) await changeAllowList(services, caller, request);

  const total: Unlearnt = { spaces: 0, records: 0, pending: [] };
  for await (const { id } of services.stores.ledger.spaces.each(caller.tenant)) {
    const { spaces, records, pending } = await unlearnIn(services, caller, id, request);
    total.spaces += spaces;
    total.records += records;
    total.pending = distinct([...total.pending, ...pending]);
  }
  return total;
}

async function changeAllowList(services: Services, caller: Caller, request: UnlearnRequest): Promise<void> {
  const { value, undo } = request;
  await services.allowLists.change(caller.tenant, (values) => {
    const others = values.filter((other) => keyOf(other) !== keyOf(value));
    if (undo) return others;
    if (others.length < LIMITS.unlearntValues) return [...others, value];
    throw invalidField(
      'value',
      `cannot be added: a tenant may unlearn at most ${LIMITS.unlearntValues} values`,
    );
  });
  await services.audit.flush([eventOf(caller, actionOf(request), null, [], services.clock())]);
}

/** The records keep their tokens, so an undo restores them exactly. */
async function unlearnIn(
  services: Services,
  caller: Caller,
  id: SpaceId,
  request: UnlearnRequest,
): Promise<Unlearnt> {
  const unlearnt = !request.undo;
  const done = await services.spaces.change<{ index: Lease | null; records: number } | null>(
    id,
    async (space) => {
      const entries = (await entriesFor(services, space, request.value)).filter(
        (entry) => (entry.unlearnt ?? false) !== unlearnt,
      );
      if (entries.length === 0) return { change: null, result: null };
      const now = services.clock();
      const using = await services.stores.ledger.records.using(id, idsOf(entries));
      const records = using.filter((record) => isLive(record, now));
      if (request.dryRun) return { change: null, result: { index: null, records: records.length } };
      const index = leaseFor(id, records.filter(isMemory), now);
      return {
        change: {
          addValues: entries.map((entry) => sealEntry(space.cipher, { ...entry, unlearnt, unsure: false })),
          rereads: true,
          index,
          audit: [eventOf(caller, actionOf(request), id, idsOf(entries), now)],
        },
        result: { index, records: records.length },
      };
    },
    EVEN_RESTRICTED,
  );
  if (!done) return { spaces: 0, records: 0, pending: [] };
  const failed = done.index ? await applyLease(services, done.index) : [];
  return { spaces: 1, records: done.records, pending: failed.filter((index) => isInUse(services, index)) };
}

/** The live entries with exactly these words. Unlearning "Django" leaves "Django Reinhardt" masked. */
async function entriesFor(
  { stores, clock }: Services,
  { id, values }: OpenSpace,
  value: string,
): Promise<TokenEntry[]> {
  const key = keyOf(values.entryOf(value.trim())?.spelling ?? value);
  const entries = values.entries.filter(({ spelling }) => spelling !== null && keyOf(spelling) === key);
  const live = await liveValueIds(stores.ledger, id, idsOf(entries), clock());
  return entries.filter((entry) => live.includes(entry.id));
}

function keyOf(spelling: string): string {
  return foldedWords(spelling).join(' ');
}

function actionOf({ undo }: UnlearnRequest): AuditAction {
  return undo ? 'value.relearn' : 'value.unlearn';
}

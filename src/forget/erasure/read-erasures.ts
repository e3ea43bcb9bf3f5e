import { requireUnbound } from '../../auth/permissions.js';
import type { Page } from '../../contract/common.js';
import type { Erasure as ErasureReply, ListErasuresQuery } from '../../contract/compliance/erasures.js';
import type { Caller } from '../../domain/access.js';
import { ifDown, invalidField, MemveilError } from '../../platform/errors.js';
import type { Services } from '../../services.js';
import type { Erasure, Ledger } from '../../stores/ledger/port.js';
import { previewOf } from './preview.js';
import { presentErasure } from './receipts.js';

export async function getErasure(services: Services, caller: Caller, id: string): Promise<ErasureReply> {
  return present(services, await findErasure(services, caller, id));
}

/** Like `getErasure`, but an open erasure also shows what each store still contains. */
export async function followErasure(services: Services, caller: Caller, id: string): Promise<ErasureReply> {
  const { stores } = services;
  const erasure = await findErasure(services, caller, id);
  const reply = await present(services, erasure);
  const erased = erasure.space ?? erasure.follows;
  const space =
    erasure.completedAt === null && erased !== null ? await stores.ledger.spaces.get(erased) : null;
  if (!space) return reply;
  // With the key store down, the key is not known to be gone.
  const keyDestroyed = await stores.keys
    .get({ kind: 'space', id: space.id })
    .then((key) => key === null, ifDown(false));
  return { ...reply, progress: { keyDestroyed, stores: (await previewOf(stores, [space])).stores } };
}

export async function listErasures(
  services: Services,
  caller: Caller,
  { status, cursor, limit }: ListErasuresQuery,
): Promise<Page<ErasureReply>> {
  requireUnbound(caller, 'list erasures');
  const { erasures } = services.stores.ledger;
  const after = cursor === undefined ? null : await erasures.get(cursor);
  if (cursor !== undefined && after?.tenant !== caller.tenant)
    throw invalidField('cursor', 'must be the nextCursor of an earlier page');
  const found = await erasures.list(caller.tenant, { open: status === 'open', after, limit: limit + 1 });
  const items: ErasureReply[] = [];
  for (const erasure of found.slice(0, limit)) items.push(await present(services, erasure));
  return { items, nextCursor: found.length > limit ? (items.at(-1)?.id ?? null) : null };
}

async function findErasure({ stores: { ledger } }: Services, caller: Caller, id: string): Promise<Erasure> {
  const erasure = await ledger.erasures.get(id);
  if (!erasure || !(await mayRead(ledger, caller, erasure)))
    throw new MemveilError('not_found', 'There is no such erasure.');
  return erasure;
}

/**
 * The root key may read any tenant's erasures, because an erased tenant has no keys left. A credential that
 * is bound to a user may read the erasures that it requested, because nothing links an erasure to its user
 * afterwards.
 */
async function mayRead(
  { audit }: Ledger,
  caller: Caller,
  { id, tenant, space, requestedAt }: Erasure,
): Promise<boolean> {
  if (caller.root) return true;
  if (tenant !== caller.tenant || caller.user === null) return tenant === caller.tenant;
  const query = {
    action: 'erasure.request',
    space: space ?? undefined,
    agent: caller.agent,
    after: requestedAt,
    limit: 500,
  } as const;
  return (await audit.list(tenant, query)).some(
    ({ credential, ids }) => credential === caller.credential && ids.includes(id),
  );
}

async function present({ stores, tenants }: Services, erasure: Erasure): Promise<ErasureReply> {
  const isHeld =
    erasure.completedAt === null && (await stores.ledger.erasures.waitingFor(erasure)) === 'held';
  return presentErasure(await tenants.cipher(erasure.tenant), erasure, isHeld);
}

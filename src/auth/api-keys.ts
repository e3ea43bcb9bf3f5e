import { createHash, randomBytes, randomUUID } from 'node:crypto';
import type { CreatedKey, CreateKeyRequest, Key } from '../contract/keys.js';
import { DEFAULT_TENANT, LAYERS, SCOPES, type Caller, type Grant } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { checkExpiresAt } from '../domain/retention.js';
import { MemveilError } from '../platform/errors.js';
import { distinct } from '../platform/lists.js';
import { fromIso, SECOND, toIso, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { journaled } from '../stores/journaling.js';
import type { ApiKey } from '../stores/ledger/port.js';
import { isAboutUser, systemCaller, tenantFor, userFor } from './permissions.js';

export const ROOT_GRANT: Grant = {
  tenant: DEFAULT_TENANT,
  agent: 'root',
  scopes: SCOPES,
  teams: {},
  layers: LAYERS,
  user: null,
  root: true,
};

export const SAFE_KEY = { length: 24, differentCharacters: 10 };

/** A generated key has 256 random bits, so a fast hash is safe. */
export function hashKey(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

/** Whether a key that somebody chose is short, or has few different characters. */
export function isGuessable(key: string): boolean {
  return key.length < SAFE_KEY.length || new Set(key).size < SAFE_KEY.differentCharacters;
}

export async function createKey(
  services: Services,
  caller: Caller,
  request: CreateKeyRequest,
): Promise<CreatedKey> {
  const tenant = tenantFor(caller, request.tenant);
  // A user-bound administrator's keys are bound to the same user.
  const bound = isAboutUser(caller, request.userId);
  const user = bound ? (await userFor(services.tenants, { ...caller, tenant }, request.userId)).lookup : null;
  const { agent, scopes, teams = {}, layers = LAYERS } = request;
  const expiresAt = fromIso(request.expiresAt) ?? null;
  checkExpiresAt(expiresAt, services.clock());
  return issue(services, caller, {
    expiresAt,
    tenant,
    agent,
    scopes: distinct(scopes),
    teams,
    layers: distinct(layers),
    user,
    root: false,
  });
}

export async function listKeys(
  { stores }: Services,
  caller: Caller,
  tenant: string | undefined,
): Promise<Key[]> {
  const keys = await stores.ledger.apiKeys.list(tenantFor(caller, tenant));
  return keys
    .filter((key) => mayManage(caller, key))
    .map((key) => ({
      id: key.id,
      tenant: key.tenant,
      agent: key.agent,
      scopes: [...key.scopes],
      teams: key.teams,
      layers: [...key.layers],
      userBound: key.user !== null,
      createdAt: toIso(key.createdAt),
      expiresAt: toIso(key.expiresAt),
      lastUsedAt: toIso(key.lastUsedAt),
    }));
}

export async function revokeKey(services: Services, caller: Caller, id: string): Promise<void> {
  const key = await services.stores.ledger.apiKeys.get(id);
  if (!key || !mayManage(caller, key)) throw new MemveilError('not_found', 'There is no such key.');
  await revoke(services, caller, key);
}

export async function revokeAllKeys(services: Services, caller: Caller, tenant: string): Promise<void> {
  for (const key of await services.stores.ledger.apiKeys.list(tenant))
    if (!key.root) await revoke(services, caller, key);
}

/** Creates the root key if there is none. If several replicas start at once, only one creates it. */
export async function firstRootKey(services: Services): Promise<string | undefined> {
  const { apiKeys, leases } = services.stores.ledger;
  if ((await apiKeys.list(DEFAULT_TENANT)).some((key) => key.root)) return undefined;
  if (!(await leases.take('root key', randomUUID(), services.clock(), services.clock() + 5 * SECOND)))
    return undefined;
  return (await replaceRootKey(services)).key;
}

/** Creates a new root key, and revokes the previous one. */
export async function replaceRootKey(services: Services): Promise<CreatedKey> {
  const caller = systemCaller('memveil', DEFAULT_TENANT);
  for (const key of await services.stores.ledger.apiKeys.list(DEFAULT_TENANT))
    if (key.root) await revoke(services, caller, key);
  return issue(services, caller, { ...ROOT_GRANT, expiresAt: null });
}

async function issue(
  { stores, clock }: Services,
  caller: Caller,
  grant: Grant & { expiresAt: Instant | null },
): Promise<CreatedKey> {
  const id = randomUUID();
  const key = `mv_${randomBytes(32).toString('base64url')}`;
  const event = eventOf({ ...caller, tenant: grant.tenant }, 'key.create', null, [id], clock());
  await stores.ledger.apiKeys.add(
    { ...grant, id, hash: hashKey(key), createdAt: clock(), lastUsedAt: null },
    event,
  );
  return { id, key };
}

async function revoke({ stores, clock }: Services, caller: Caller, { id, tenant }: ApiKey): Promise<void> {
  const audit = eventOf({ ...caller, tenant }, 'key.revoke', null, [id], clock());
  const journal = { kind: 'revocation', tenant, id, at: clock() } as const;
  await journaled(stores, () => stores.ledger.apiKeys.remove(id, { audit, journal }));
}

function mayManage(caller: Caller, key: ApiKey): boolean {
  if (key.root) return false;
  return caller.root || (key.tenant === caller.tenant && (caller.user === null || caller.user === key.user));
}

import { randomUUID } from 'node:crypto';
import type { PersonQuery, WhereQuery } from '../contract/common.js';
import {
  hasScope,
  LAYERS,
  SCOPES,
  TEAM_RIGHTS,
  type Caller,
  type Layer,
  type Place,
  type Scope,
  type TeamRight,
  type User,
} from '../domain/access.js';
import { invalidField, MemveilError } from '../platform/errors.js';
import type { Services } from '../services.js';
import type { Access } from '../vault/space-records.js';
import type { Tenants } from '../vault/tenants.js';

export function requireScope(caller: Caller, scope: Scope): void {
  if (!hasScope(caller, scope)) throw new MemveilError('forbidden', `This needs the scope ${scope}.`);
}

export function mayRead(caller: Caller): boolean {
  return hasScope(caller, 'memory:read');
}

/** Returns the user whom a request is about. The tenant, and a bound user, always come from the credential. */
export async function userFor(tenants: Tenants, caller: Caller, userId: string | undefined): Promise<User> {
  if (userId === undefined) {
    if (caller.user === null) throw invalidField('userId', 'is required');
    return { tenant: caller.tenant, lookup: caller.user };
  }
  const user = await tenants.user(caller.tenant, userId);
  if (caller.user !== null && caller.user !== user.lookup) {
    throw new MemveilError('forbidden', 'The credential is bound to another user.', { field: 'userId' });
  }
  return user;
}

/** Like `userFor`, but also takes a ref. A ref may stand in `userId` too, unless it is some user's id. */
export async function personFor(
  { tenants, stores }: Services,
  caller: Caller,
  { userId, ref }: PersonQuery,
): Promise<User> {
  if (ref !== undefined && userId !== undefined) throw invalidField('ref', 'cannot be given with "userId"');
  const handle = ref ?? userId;
  const found = handle === undefined ? null : await tenants.userWithRef(caller.tenant, handle);
  const byRef = found && (caller.user ?? found.lookup) === found.lookup ? found : null;
  if (ref !== undefined) {
    if (byRef) return byRef;
    throw new MemveilError('not_found', 'No user has this ref. A ref ends when its user is erased.', {
      field: 'ref',
    });
  }
  if (
    byRef &&
    userId !== undefined &&
    !(await stores.ledger.spaces.find(await tenants.user(caller.tenant, userId)))
  )
    return byRef;
  return userFor(tenants, caller, userId);
}

/** The caller, as if its credential were bound to the person whom the request names, if it names one. */
export async function narrowedTo(services: Services, caller: Caller, person: PersonQuery): Promise<Caller> {
  if ((person.ref ?? person.userId) === undefined) return caller;
  return { ...caller, user: (await personFor(services, caller, person)).lookup };
}

/** Whether the request names a user, or its credential is bound to a user. */
export function isAboutUser(caller: Caller, userId: string | undefined): boolean {
  return userId !== undefined || caller.user !== null;
}

/** Refuses a user-bound credential. `action` completes the error message, as in "list erasures". */
export function requireUnbound({ user }: Caller, action: string): void {
  if (user !== null)
    throw new MemveilError('forbidden', `A credential that is bound to a user cannot ${action}.`);
}

/** Compliance staff still reach a restricted user's memory, to answer the user's requests. Agents do not. */
export function accessOf(caller: Caller): Access {
  return { evenRestricted: hasScope(caller, 'erase') };
}

export function requireLayer(caller: Caller, layer: Layer): void {
  if (!caller.layers.includes(layer))
    throw new MemveilError('forbidden', `This credential may not write ${layer}.`);
}

export function hasRight(caller: Caller, team: string, right: TeamRight): boolean {
  const granted = caller.root ? 'write' : Object.hasOwn(caller.teams, team) ? caller.teams[team] : undefined;
  return granted !== undefined && TEAM_RIGHTS.indexOf(granted) >= TEAM_RIGHTS.indexOf(right);
}

/**
 * Resolves where a request reads or writes. Access to a team depends on the credential alone, so a refusal does
 * not reveal whether the team exists.
 */
export async function placeFor(
  tenants: Tenants,
  caller: Caller,
  { team, userId = caller.userId }: WhereQuery,
  right: TeamRight,
): Promise<Place> {
  if (team === undefined) return { team: null, user: await userFor(tenants, caller, userId), userId };
  if (!hasRight(caller, team, right))
    throw new MemveilError('forbidden', `This needs the right "${right}" in that team.`, { field: 'team' });
  return {
    team: await tenants.team(caller.tenant, team),
    user: isAboutUser(caller, userId) ? await userFor(tenants, caller, userId) : null,
    userId,
  };
}

/** Whether the caller's writes to the team are proposals, which a writer must accept. */
export function onlyProposes(caller: Caller, { team }: Place): boolean {
  return team !== null && !hasRight(caller, team.name, 'write');
}

export function tenantFor(caller: Caller, tenant: string = caller.tenant): string {
  if (tenant === caller.tenant || caller.root) return tenant;
  throw new MemveilError('forbidden', 'Only the root key may name another tenant.', { field: 'tenant' });
}

/** The caller for memveil's own work and for the command line. Whoever has the master key may do anything. */
export function systemCaller(agent: 'sweeper' | 'cli' | 'memveil', tenant: string): Caller {
  return {
    tenant,
    agent,
    scopes: SCOPES,
    teams: {},
    layers: LAYERS,
    user: null,
    root: true,
    credential: 'system',
    traceId: newTraceId(),
  };
}

export function newTraceId(): string {
  return randomUUID().replaceAll('-', '');
}

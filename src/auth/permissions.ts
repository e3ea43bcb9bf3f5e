import { randomUUID } from 'node:crypto';
import type { WhereQuery } from '../contract/common.js';
import {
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
import type { Tenants } from '../vault/tenants.js';

export function requireScope(caller: Caller, scope: Scope): void {
  if (!caller.scopes.includes(scope)) throw new MemveilError('forbidden', `This needs the scope ${scope}.`);
}

export function mayRead({ scopes }: Caller): boolean {
  return scopes.includes('memory:read');
}

/** The user whom a request is about. The tenant always comes from the credential, and so does a fixed user. */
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

/** Whether a request is about one user: it names one, or its credential is bound to one. */
export function isAboutUser(caller: Caller, userId: string | undefined): boolean {
  return userId !== undefined || caller.user !== null;
}

/** `action` ends the refusal's sentence, as in "list erasures". */
export function requireUnbound({ user }: Caller, action: string): void {
  if (user !== null)
    throw new MemveilError('forbidden', `A credential that is bound to a user cannot ${action}.`);
}

export function requireLayer(caller: Caller, layer: Layer): void {
  if (!caller.layers.includes(layer))
    throw new MemveilError('forbidden', `This credential may not write ${layer}.`);
}

export function hasRight(caller: Caller, team: string, right: TeamRight): boolean {
  const granted = caller.root ? 'write' : Object.hasOwn(caller.teams, team) ? caller.teams[team] : undefined;
  return granted !== undefined && TEAM_RIGHTS.indexOf(granted) >= TEAM_RIGHTS.indexOf(right);
}

/** Where a request reads or writes. A team is refused by the credential alone, so the refusal cannot show whether it exists. */
export async function placeFor(
  tenants: Tenants,
  caller: Caller,
  { userId, team }: WhereQuery,
  right: TeamRight,
): Promise<Place> {
  if (team === undefined) return { team: null, user: await userFor(tenants, caller, userId) };
  if (!hasRight(caller, team, right))
    throw new MemveilError('forbidden', `This needs the right "${right}" in that team.`, { field: 'team' });
  return {
    team: await tenants.team(caller.tenant, team),
    user: isAboutUser(caller, userId) ? await userFor(tenants, caller, userId) : null,
  };
}

/** What such a caller writes to the team waits for a writer to accept it. */
export function onlyProposes(caller: Caller, { team }: Place): boolean {
  return team !== null && !hasRight(caller, team.name, 'write');
}

export function tenantFor(caller: Caller, tenant: string = caller.tenant): string {
  if (tenant === caller.tenant || caller.root) return tenant;
  throw new MemveilError('forbidden', 'Only the root key may name another tenant.', { field: 'tenant' });
}

/** memveil itself, or an operator at the command line, who has the master key and so may do anything. */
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

import { randomBytes } from 'node:crypto';
import { SCOPES, type Caller, type Scope, type User } from '../domain/access.js';
import { invalidField, MemveilError } from '../domain/errors.js';
import type { Tenants } from '../vault/tenants.js';

export function requireScope(caller: Caller, scope: Scope): void {
  if (!caller.scopes.includes(scope)) throw new MemveilError('forbidden', `This needs the scope ${scope}.`);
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
    user: null,
    root: true,
    credential: 'system',
    traceId: newTraceId(),
  };
}

export function newTraceId(): string {
  return randomBytes(16).toString('hex');
}

import type { Blind } from './brands.js';

export const SCOPES = ['memory:read', 'memory:write', 'pii:reveal', 'erase', 'audit:read', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

export const TEAM_RIGHTS = ['read', 'propose', 'write'] as const;
export type TeamRight = (typeof TEAM_RIGHTS)[number];

export const DEFAULT_TENANT = 'default';

/** What a credential allows. */
export interface Grant {
  tenant: string;
  agent: string;
  scopes: readonly Scope[];
  teams: Readonly<Record<string, TeamRight>>;
  /** The one user that the credential is bound to, as the tenant's keyed hash of their id. */
  user: Blind | null;
  /** The root key alone may act for other tenants. */
  root: boolean;
}

/** Who is making one request. */
export interface Caller extends Grant {
  /** The key's id, or a keyed hash of a JWT's subject. */
  credential: string;
  traceId: string;
}

/** A user of a tenant. Their id itself is never kept, not even sealed. */
export interface User {
  tenant: string;
  lookup: Blind;
}

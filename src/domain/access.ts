import type { Blind } from './brands.js';

export const SCOPES = [
  'memory:read',
  'memory:write',
  'pii:reveal',
  'pii:export',
  'pii:restore',
  'erase',
  'audit:read',
  'admin',
] as const;
export type Scope = (typeof SCOPES)[number];

/** `pii:reveal` includes the narrower `pii:` scopes. */
export function hasScope({ scopes }: Pick<Grant, 'scopes'>, scope: Scope): boolean {
  return scopes.includes(scope) || (scope.startsWith('pii:') && scopes.includes('pii:reveal'));
}

/** Each right includes the rights before it. */
export const TEAM_RIGHTS = ['read', 'propose', 'write'] as const;
export type TeamRight = (typeof TEAM_RIGHTS)[number];

/** A credential's right to write can be limited to some of these. */
export const LAYERS = ['messages', 'facts', 'tasks'] as const;
export type Layer = (typeof LAYERS)[number];

export const DEFAULT_TENANT = 'default';

/** What a credential allows. */
export interface Grant {
  tenant: string;
  agent: string;
  scopes: readonly Scope[];
  teams: Readonly<Record<string, TeamRight>>;
  layers: readonly Layer[];
  /** The one user that the credential is bound to, as the tenant's keyed hash of their id. */
  user: Blind | null;
  /** The root key alone may act for other tenants. */
  root: boolean;
}

/** Who is making one request. */
export interface Caller extends Grant {
  /** The key's id, or a keyed hash of a JWT's subject. */
  credential: string;
  /** The id of the user that a JWT is bound to. A bound API key knows only the keyed hash. */
  userId?: string | undefined;
  traceId: string;
}

/** A user of a tenant, by the tenant's keyed hash of the user's id. */
export interface User {
  tenant: string;
  lookup: Blind;
}

/** A team is looked up like a user. The operator chooses its name, which is stored in plain text. */
export interface Team extends User {
  name: string;
}

/** Where a request reads or writes: in a user's memory, or in a team's, perhaps about a user. */
export type Place = ({ team: null; user: User } | { team: Team; user: User | null }) & {
  /** A write seals the id into the user's space, so that the user can be listed. */
  userId?: string | undefined;
};

/** The agent name on records that memveil writes by itself. */
export const MEMVEIL = 'memveil';

/** Returns the place's user, or its team if it has no user. */
export function partyOf(place: Place): User {
  return place.team ? (place.user ?? place.team) : place.user;
}

export type Credential = Omit<Caller, 'traceId'> & { guessable?: boolean };

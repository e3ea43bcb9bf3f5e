import type { Caller } from '../domain/access.js';
import { MemveilError } from '../domain/errors.js';
import { hashKey, ROOT_GRANT, type KeyParts } from './api-keys.js';
import { jwtVerifier, type JwtSettings } from './jwt.js';

export type Credential = Omit<Caller, 'traceId'>;

/** Turns a bearer token into what it allows, or rejects. */
export type Authenticate = (token: string) => Promise<Credential>;

export interface AuthSettings {
  rootKey: string | undefined;
  jwt: JwtSettings | undefined;
}

export function authenticator(
  { stores, tenants, clock }: KeyParts,
  { rootKey, jwt }: AuthSettings,
): Authenticate {
  const rootHash = rootKey === undefined ? undefined : hashKey(rootKey);
  const verifyJwt = jwt && jwtVerifier(jwt, tenants, clock);

  return async (token) => {
    // Hashes are compared, so the time taken says nothing about the key.
    const hash = hashKey(token);
    if (hash === rootHash) return { ...ROOT_GRANT, credential: 'root' };
    if (verifyJwt && token.includes('.')) return verifyJwt(token);

    // Read afresh each time, so that a revocation holds at once on every replica.
    const key = await stores.ledger.apiKeys.byHash(hash);
    // A root key from the settings takes the place of a generated one.
    if (!key || (key.root && rootHash !== undefined))
      throw new MemveilError('unauthenticated', 'The key is unknown or revoked.');
    const { id, tenant, agent, scopes, teams, layers, user, root } = key;
    return { tenant, agent, scopes, teams, layers, user, root, credential: id };
  };
}

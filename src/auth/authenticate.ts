import { LRUCache } from 'lru-cache';
import type { Credential } from '../domain/access.js';
import { MemveilError } from '../platform/errors.js';
import { errorFields, type Log } from '../platform/log.js';
import { hasPassed, MINUTE, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { ApiKey } from '../stores/ledger/port.js';
import { hashKey, isGuessable, ROOT_GRANT } from './api-keys.js';
import { jwtVerifier, type JwtSettings } from './jwt.js';
import { WrongCredential } from './wrong-credential.js';

/** Resolves a bearer token to its credential, or rejects. */
export type Authenticate = (token: string) => Promise<Credential>;

export interface AuthSettings {
  rootKey: string | undefined;
  jwt: JwtSettings | undefined;
}

export function authenticator(
  services: Services & { log: Log },
  { rootKey, jwt }: AuthSettings,
): Authenticate {
  const { stores, tenants, clock } = services;
  const rootHash = rootKey === undefined ? undefined : hashKey(rootKey);
  const rootCredential = { ...ROOT_GRANT, credential: 'root', guessable: isGuessable(rootKey ?? '') };
  const verifyJwt = jwt && jwtVerifier(jwt, tenants, clock);
  const noteUse = lastUseRecorder(services);

  return async (token) => {
    // Hashes are compared, so the time taken says nothing about the key.
    const hash = hashKey(token);
    if (hash === rootHash) return rootCredential;
    if (verifyJwt && token.includes('.')) return verifyJwt(token);

    // The key is never cached, so a revocation applies at once on every replica.
    const key = await stores.ledger.apiKeys.byHash(hash);
    // A root key from the settings takes the place of a generated one.
    if (!key || (key.root && rootHash !== undefined))
      throw new WrongCredential('The key is unknown or revoked.');
    if (hasPassed(key.expiresAt, clock())) throw new MemveilError('unauthenticated', 'The key has expired.');
    noteUse(key);
    const { id, tenant, agent, scopes, teams, layers, user, root } = key;
    return { tenant, agent, scopes, teams, layers, user, root, credential: id };
  };
}

/** Records a key's last use, at most once a minute. The write runs in the background and never fails a request. */
function lastUseRecorder({ stores, clock, log }: Services & { log: Log }): (key: ApiKey) => void {
  const tried = new LRUCache<string, Instant>({ max: 10_000 });
  return ({ id, lastUsedAt }) => {
    const now = clock();
    if (now - Math.max(lastUsedAt ?? 0, tried.get(id) ?? 0) < MINUTE) return;
    tried.set(id, now);
    stores.ledger.apiKeys
      .noteUse(id, now)
      .catch((error: unknown) => log.warn(errorFields(error), "a key's last use was not recorded"));
  };
}

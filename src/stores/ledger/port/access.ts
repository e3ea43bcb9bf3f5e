import type { Grant } from '../../../domain/access.js';
import type { AuditEvent } from '../../../domain/audit.js';
import type { Blind } from '../../../domain/brands.js';
import type { Instant } from '../../../platform/time.js';
import type { Recorded } from './audit.js';

/** An idempotency key with the ids that its request wrote. */
export interface RememberedRequest {
  key: Blind;
  /** A keyed hash of the request. Null once the space that the request wrote to is erased. */
  fingerprint: Blind | null;
  ids: string[];
  at: Instant;
  expiresAt: Instant;
}

export interface RequestTable {
  find(key: Blind, now: Instant): Promise<RememberedRequest | null>;
  removeExpired(now: Instant): Promise<void>;
}

export interface ApiKey extends Grant {
  id: string;
  /** SHA-256 of the key, in hex. */
  hash: string;
  createdAt: Instant;
  expiresAt: Instant | null;
  lastUsedAt: Instant | null;
}

export interface ApiKeyTable {
  add(key: ApiKey, audit: AuditEvent): Promise<void>;
  byHash(hash: string): Promise<ApiKey | null>;
  get(id: string): Promise<ApiKey | null>;
  list(tenant: string): Promise<ApiKey[]>;
  noteUse(id: string, at: Instant): Promise<void>;
  remove(id: string, recorded: Recorded): Promise<void>;
}

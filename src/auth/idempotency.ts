import type { Caller } from '../domain/access.js';
import { IDEMPOTENCY_LIFETIME } from '../domain/retention.js';
import { MemveilError } from '../platform/errors.js';
import { canonicalJson } from '../platform/json.js';
import type { Services } from '../services.js';
import type { RememberedRequest } from '../stores/ledger/port.js';

/** Lets a caller repeat a write safely. Only keyed hashes and the ids that were written are kept, never a reply. */
export interface Idempotency {
  /** The ids that this request wrote before, or null if it is new. */
  earlierIds(): Promise<string[] | null>;
  /** Returns the row to commit together with the write. */
  remember(ids: string[]): RememberedRequest | undefined;
}

export async function idempotencyOf(
  { stores, tenants, clock }: Services,
  caller: Caller,
  idempotencyKey: string | undefined,
  request: { operation: string; body: object },
): Promise<Idempotency> {
  if (idempotencyKey === undefined) return { earlierIds: async () => null, remember: () => undefined };
  const cipher = await tenants.cipher(caller.tenant);
  const key = cipher.blind('idempotency', caller.agent, caller.user, idempotencyKey);
  const fingerprint = cipher.blind('request', idempotencyKey, canonicalJson(request));

  return {
    async earlierIds() {
      const earlier = await stores.ledger.requests.find(key, clock());
      if (!earlier) return null;
      if (earlier.fingerprint === null) throw forgottenSince();
      if (earlier.fingerprint === fingerprint) return earlier.ids;
      const reason = 'This Idempotency-Key was used with another body in the last 24 hours. Use a new key.';
      throw new MemveilError('idempotency_mismatch', reason, { field: 'Idempotency-Key' });
    },
    remember: (ids) => ({ key, fingerprint, ids, at: clock(), expiresAt: clock() + IDEMPOTENCY_LIFETIME }),
  };
}

export function forgottenSince(): MemveilError {
  const reason = 'The records from this request have since been forgotten, and are not written again.';
  return new MemveilError('forgotten', reason, { field: 'Idempotency-Key' });
}

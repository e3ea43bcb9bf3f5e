import { createHash } from 'node:crypto';
import type { Instant } from '../platform/time.js';
import type { Caller } from './access.js';
import type { AuditAction } from './audit-actions.js';
import type { SpaceId } from './brands.js';

/** Who did what to which ids, when, and under which trace. Never content. */
export interface AuditEvent {
  tenant: string;
  at: Instant;
  action: AuditAction;
  agent: string;
  credential: string;
  space: SpaceId | null;
  ids: readonly string[];
  traceId: string;
}

export interface AuditEntry extends AuditEvent {
  /** Counts from 1 in each tenant, without gaps. */
  seq: number;
  hash: string;
}

export type ChainHead = Pick<AuditEntry, 'seq' | 'hash'>;

export const CHAIN_START: ChainHead = { seq: 0, hash: '0'.repeat(64) };

/** Makes an event the next link of its tenant's chain. The order of the hashed fields is a stored format. */
export function linkAfter(head: ChainHead, event: AuditEvent): AuditEntry {
  const { tenant, at, action, agent, credential, space, ids, traceId } = event;
  const seq = head.seq + 1;
  const hash = createHash('sha256')
    .update(JSON.stringify([head.hash, tenant, seq, at, action, agent, credential, space, ids, traceId]))
    .digest('hex');
  return { tenant, at, action, agent, credential, space, ids, traceId, seq, hash };
}

export function eventOf(
  { tenant, agent, credential, traceId }: Caller,
  action: AuditAction,
  space: SpaceId | null,
  ids: readonly string[],
  at: Instant,
): AuditEvent {
  return { tenant, at, action, agent, credential, space, ids, traceId };
}

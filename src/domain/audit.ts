import { createHash } from 'node:crypto';
import type { SpaceId } from './brands.js';
import type { Instant } from './time.js';

export const AUDIT_ACTIONS = [
  'memory.write',
  'memory.read',
  'memory.delete',
  'fact.write',
  'fact.read',
  'fact.retract',
  'fact.delete',
  'session.read',
  'session.summarise',
  'session.end',
  'proposal.read',
  'proposal.accept',
  'proposal.reject',
  'dispute.open',
  'dispute.resolve',
  'task.write',
  'task.read',
  'task.approve',
  'task.delete',
  'effect.claim',
  'effect.settle',
  'relay.send',
  'relay.read',
  'relay.acknowledge',
  'decision.write',
  'decision.read',
  'consolidation',
  'recall',
  'mask',
  'reveal',
  'export',
  'deletion',
  'purge',
  'erasure.request',
  'erasure.complete',
  'suppression.lift',
  'hold.place',
  'hold.lift',
  'restore',
  'key.create',
  'key.revoke',
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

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

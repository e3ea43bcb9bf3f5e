import { createHash } from 'node:crypto';
import { distinct, groupBy, idsOf } from '../platform/lists.js';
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

/** The text that a link hashes, without the previous hash and the link's number, which go between these parts. */
export interface HashedText {
  beforeHash: string;
  beforeSeq: string;
  afterSeq: string;
}

/** The whole is the JSON of `[previous hash, tenant, seq, at, …]`. This is a stored format. */
export function hashedTextOf({
  tenant,
  at,
  action,
  agent,
  credential,
  space,
  ids,
  traceId,
}: AuditEvent): HashedText {
  return {
    beforeHash: '["',
    beforeSeq: `",${JSON.stringify(tenant)},`,
    afterSeq: `,${JSON.stringify([at, action, agent, credential, space, ids, traceId]).slice(1)}`,
  };
}

/** Makes an event the next link of its tenant's chain. */
export function linkAfter(head: ChainHead, event: AuditEvent): AuditEntry {
  const { tenant, at, action, agent, credential, space, ids, traceId } = event;
  const [seq, { beforeHash, beforeSeq, afterSeq }] = [head.seq + 1, hashedTextOf(event)];
  const hash = createHash('sha256')
    .update(`${beforeHash}${head.hash}${beforeSeq}${seq}${afterSeq}`)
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

/** A read of a team's records is also recorded in the trail of each user whom any of them is about. */
export function eventsOfRead(
  caller: Caller,
  action: AuditAction,
  space: SpaceId,
  shown: readonly { id: string; owner?: SpaceId }[],
  at: Instant,
): AuditEvent[] {
  const aboutUsers = [...groupBy(shown, ({ owner = space }) => owner)].filter(([owner]) => owner !== space);
  return [[space, shown] as const, ...aboutUsers].map(([trail, records]) =>
    eventOf(caller, action, trail, distinct(idsOf(records)), at),
  );
}

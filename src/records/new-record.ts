import { randomUUID } from 'node:crypto';
import type { Blind } from '../domain/brands.js';
import type { RecordFields, LedgerRecord } from '../domain/records.js';
import type { Instant } from '../platform/time.js';
import { agentLabel, labelsOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';

interface NewRecordFields<Kind> {
  kind: Kind;
  agent: string;
  session: Blind | null;
  now: Instant;
}

/** The defaults of a new record: active, visible to all agents, with no sources and no vectors. */
export function newRecord<const Kind extends LedgerRecord['kind']>(
  space: OpenSpace,
  { kind, agent, session, now }: NewRecordFields<Kind>,
): Omit<RecordFields, 'body' | 'retention' | 'expiresAt'> & { kind: Kind; edge: null } {
  return {
    id: randomUUID(),
    owner: space.owner.id,
    kind,
    status: 'active',
    at: now,
    createdAt: now,
    explicitExpiry: false,
    deletedAt: null,
    private: false,
    session,
    agent: agentLabel(space.cipher, agent),
    labels: labelsOf(space, { session, agent, kind }),
    sourceKey: null,
    valueIds: [],
    vectorIds: [],
    sources: [],
    mergedInto: null,
    edge: null,
  };
}

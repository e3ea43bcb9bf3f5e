import { randomUUID } from 'node:crypto';
import type { AuditEvent } from '../../../src/domain/audit.js';
import type { LedgerRecord } from '../../../src/domain/records.js';
import type { Change, Ledger } from '../../../src/stores/ledger/port.js';
import { blind, newSpace, sealed } from '../adapters.js';

export const event: AuditEvent = {
  tenant: 'acme',
  at: 1,
  action: 'mask',
  agent: 'a',
  credential: 'c',
  space: null,
  ids: [],
  traceId: 't',
};

export const request = (rest = {}) => ({
  key: blind('key'),
  fingerprint: blind('body'),
  ids: ['x'],
  at: 0,
  expiresAt: 100,
  ...rest,
});

/** A new user's space, with helpers that build its records, change it and erase it. */
export async function spaceIn(ledger: Ledger, name = 'anna') {
  const [id, user] = [newSpace(), { tenant: 'acme', lookup: blind(name) }];
  await ledger.spaces.create(id, user);
  const record = (rest = {}): LedgerRecord => ({
    id: randomUUID(),
    owner: id,
    kind: 'message',
    status: 'active',
    retention: 'episode',
    at: 5,
    createdAt: 6,
    expiresAt: null,
    explicitExpiry: false,
    deletedAt: null,
    private: false,
    session: null,
    agent: blind('agent'),
    labels: [],
    sourceKey: null,
    valueIds: [],
    vectorIds: [randomUUID()],
    sources: [],
    mergedInto: null,
    edge: null,
    body: sealed(),
    ...rest,
  });
  const fact = (edge = {}, rest = {}) =>
    record({
      kind: 'fact',
      vectorIds: [],
      edge: {
        subject: blind('s'),
        predicate: blind('p'),
        object: blind('o'),
        validFrom: 0,
        validUntil: null,
        ...edge,
      },
      ...rest,
    });
  const commit = async (change: Change) => ledger.commit(await ledger.spaces.get(id), change);
  const erase = (erasureId: string = randomUUID()) =>
    ledger.erasures.begin(
      {
        id: erasureId,
        tenant: 'acme',
        space: id,
        requestedAt: 1,
        scope: 'user',
        request: sealed(),
      },
      { closeSessionsUntil: 100, audit: event },
    );
  return { id, user, record, fact, commit, erase };
}

import type { Blind, SpaceId } from '../../../domain/brands.js';
import type { Edge, LedgerRecord, SourceStub, Stored } from '../../../domain/records.js';
import { earlier } from '../../../platform/time.js';
import type { RecordRow } from './schema.js';

export function toRow(space: SpaceId, record: LedgerRecord, version: number): RecordRow {
  return {
    space,
    id: record.id,
    owner: record.owner,
    seq: version,
    version,
    kind: record.kind,
    status: record.status,
    retention: record.retention,
    at: record.at,
    created_at: record.createdAt,
    expires_at: record.expiresAt,
    explicit_expiry: Number(record.explicitExpiry),
    deleted_at: record.deletedAt,
    due_at: earlier(record.expiresAt, record.deletedAt),
    private: Number(record.private),
    session: record.session,
    agent: record.agent,
    labels: JSON.stringify(record.labels),
    source_key: record.sourceKey,
    value_ids: JSON.stringify(record.valueIds),
    vector_ids: JSON.stringify(record.vectorIds),
    sources: JSON.stringify(record.sources),
    merged_into: record.mergedInto,
    subject: record.edge?.subject ?? null,
    predicate: record.edge?.predicate ?? null,
    object: record.edge?.object ?? null,
    valid_from: record.edge?.validFrom ?? null,
    valid_until: record.edge?.validUntil ?? null,
    body: record.body,
  };
}

export function fromRow(row: RecordRow): Stored {
  return {
    id: row.id,
    owner: row.owner,
    seq: row.seq,
    version: row.version,
    kind: row.kind,
    status: row.status,
    retention: row.retention,
    at: row.at,
    createdAt: row.created_at,
    expiresAt: row.expires_at,
    explicitExpiry: row.explicit_expiry === 1,
    deletedAt: row.deleted_at,
    private: row.private === 1,
    session: row.session,
    agent: row.agent,
    labels: JSON.parse(row.labels) as Blind[],
    sourceKey: row.source_key,
    valueIds: JSON.parse(row.value_ids) as string[],
    vectorIds: JSON.parse(row.vector_ids) as string[],
    sources: JSON.parse(row.sources) as SourceStub[],
    mergedInto: row.merged_into,
    edge: edgeOf(row),
    body: row.body,
  } as Stored;
}

function edgeOf({ subject, predicate, object, valid_from, valid_until }: RecordRow): Edge | null {
  if (subject === null || predicate === null || object === null || valid_from === null) return null;
  return { subject, predicate, object, validFrom: valid_from, validUntil: valid_until };
}

import type { Blind, MaskedText } from '../domain/brands.js';
import type { SpecialCategory } from '../domain/categories.js';
import type { OpenFact } from '../domain/facts.js';
import type { Edge, FactRecord, SourceStub } from '../domain/records.js';
import { distinct } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { newRecord } from '../records/new-record.js';
import { sealFact } from '../vault/bodies.js';
import { categoriesOf, categoryLabel } from '../vault/categories.js';
import { entityKey, predicateKey } from '../vault/entity-keys.js';
import type { OpenSpace } from '../vault/spaces.js';

/** An assertion that a subject has a value, from some time on. */
export interface Statement {
  /** The id for the new fact. Set when the fact already has an id as a proposal. */
  id?: string;
  subject: MaskedText;
  predicate: MaskedText;
  value: MaskedText;
  /** The entity that the value stands for, when it is a relative or a pet with facts of its own. */
  object?: string;
  /** The graph's keys, if they cannot be derived from the texts. */
  keys?: Pick<Edge, 'subject' | 'object'>;
  topic?: string | null;
  speaker?: Blind | null;
  /** The statement comes from a system of record. */
  authoritative?: boolean;
  /** The statement was read from a message, not stated by the caller. */
  isRead?: boolean;
  /** The statement's own special categories, in addition to those of its sources. */
  categories?: readonly SpecialCategory[];
  valueIds: string[];
  validFrom: Instant;
  /** When it was said. */
  at: Instant;
  keepUntil: Instant | null;
  confidence: number;
  agent: string;
  sources: { stub: SourceStub; sourceId: string | null }[];
}

export function edgeOf(
  space: OpenSpace,
  { subject, predicate, value, object, keys, validFrom }: Statement,
): Edge {
  return {
    subject: keys?.subject ?? entityKey(space, subject),
    predicate: predicateKey(space, predicate),
    object: keys?.object ?? entityKey(space, object ?? value),
    validFrom,
    validUntil: null,
  };
}

/** The fact that a statement makes, before it is placed on a timeline. */
export function factOf(space: OpenSpace, statement: Statement, now: Instant): OpenFact {
  const { subject, predicate, value, confidence, agent, keepUntil, sources, valueIds, at } = statement;
  const { topic = null, speaker = null, authoritative = false, categories = [] } = statement;
  const fresh = newRecord(space, { kind: 'fact', agent, session: null, now });
  return {
    record: {
      ...fresh,
      id: statement.id ?? fresh.id,
      retention: 'fact',
      at,
      labels: [...fresh.labels, ...categories.map((category) => categoryLabel(space.owner.cipher, category))],
      valueIds,
      sources: sources.map(({ stub }) => stub),
      edge: edgeOf(space, statement),
    },
    body: {
      subject,
      predicate,
      value,
      entity: statement.object ?? null,
      topic,
      speaker,
      authoritative,
      assertedAt: statement.validFrom,
      retraction: null,
      confidence,
      supersedes: null,
      agent,
      ...(space.team !== null && { backers: [agent] }),
      sourceIds: sourceIdsOf(statement),
      onlyRead: statement.isRead ?? false,
      standalone: sources.length === 0,
      keepUntil,
      historyUntil: null,
    },
  };
}

/**
 * A statement that waits for one of the team's writers. If nobody accepts it, it expires as an episode does.
 */
export function proposalOf(space: OpenSpace, statement: Statement, now: Instant): FactRecord {
  const { record, body } = factOf(space, statement, now);
  return sealFact(space, {
    record: { ...record, status: 'proposed' },
    body: { ...body, historyUntil: now + space.policy.lifetimes.episode },
  });
}

/** The statement that a proposed fact makes. */
export function statementOf(space: OpenSpace, { record, body }: OpenFact): Statement {
  const { subject, predicate, value, authoritative, keepUntil, confidence, agent } = body;
  const { id, valueIds, at, edge } = record;
  const sources = record.sources.map((stub) => ({ stub, sourceId: body.sourceIds[stub.id] ?? null }));
  return {
    id,
    subject,
    predicate,
    value,
    authoritative,
    keepUntil,
    confidence,
    agent,
    valueIds,
    at,
    categories: categoriesOf(space, record),
    keys: edge,
    validFrom: edge.validFrom,
    sources,
  };
}

export function confirmed({ record, body }: OpenFact, statement: Statement): OpenFact {
  const stubs = [...record.sources, ...statement.sources.map(({ stub }) => stub)];
  return {
    record: {
      ...record,
      at: Math.max(record.at, statement.at),
      sources: [...new Map(stubs.map((stub) => [stub.id, stub])).values()],
    },
    body: {
      ...body,
      confidence: Math.max(body.confidence, statement.confidence),
      authoritative: body.authoritative || (statement.authoritative ?? false),
      // Restating a fact for a future day says nothing newer about today.
      assertedAt: Math.max(body.assertedAt, Math.min(statement.validFrom, statement.at)),
      speaker: body.speaker ?? statement.speaker ?? null,
      ...(body.backers && { backers: distinct([...body.backers, statement.agent]) }),
      sourceIds: { ...body.sourceIds, ...sourceIdsOf(statement) },
      ...(!statement.isRead && { onlyRead: false }),
      standalone: body.standalone || statement.sources.length === 0,
      // The newest statement decides. Restating a fact with a TTL asks to forget it, and restating it without
      // one asks to keep it.
      keepUntil: statement.keepUntil,
    },
  };
}

/** The fact, marked as never true. It stays as history for as long as a superseded fact does. */
export function asRetracted(
  { policy }: OpenSpace,
  { record, body }: OpenFact,
  reason: MaskedText,
  now: Instant,
): OpenFact {
  return {
    record: { ...record, status: 'retracted' },
    body: { ...body, retraction: { reason, at: now }, historyUntil: now + policy.lifetimes.fact },
  };
}

function sourceIdsOf({ sources }: Statement): Record<string, string | null> {
  return Object.fromEntries(sources.map(({ stub, sourceId }) => [stub.id, sourceId]));
}

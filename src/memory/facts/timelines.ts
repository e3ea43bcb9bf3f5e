import { randomUUID } from 'node:crypto';
import type { MaskedText } from '../../domain/brands.js';
import { endedAt, holdsAt, type OpenFact } from '../../domain/facts.js';
import { isSingleValued } from '../../domain/predicates.js';
import { isLive, type Edge, type FactRecord, type SourceStub } from '../../domain/records.js';
import { earlier, type Instant } from '../../domain/time.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { agentLabel, labelsOf } from '../labels.js';
import { entityKey, predicateKey, predicateName } from './entities.js';

/** Somebody's word that a subject has a value, from some time on. */
export interface Statement {
  subject: MaskedText;
  predicate: MaskedText;
  value: MaskedText;
  valueIds: string[];
  validFrom: Instant;
  /** When it was said. */
  at: Instant;
  keepUntil: Instant | null;
  confidence: number;
  agent: string;
  sources: { stub: SourceStub; sourceId: string | null }[];
}

/**
 * Places statements on the timelines of their subjects and predicates. A repeat confirms; a change ends the
 * fact before it; and a statement that arrives late takes its place in the past, displacing nothing newer.
 */
export class Timelines {
  readonly #timelines = new Map<string, Map<string, FactRecord>>();
  readonly #changed = new Map<string, FactRecord>();

  constructor(
    private readonly ledger: Ledger,
    private readonly space: OpenSpace,
    private readonly now: Instant,
  ) {}

  /** Every fact that was made or changed, by id. They belong in one commit. */
  get changed(): ReadonlyMap<string, FactRecord> {
    return this.#changed;
  }

  /** Returns the id of the fact that now says this. */
  async state(statement: Statement): Promise<string> {
    const { space, now } = this;
    const { validFrom } = statement;
    const subject = entityKey(space, statement.subject);
    const predicate = predicateKey(space, statement.predicate);
    const object = entityKey(space, statement.value);
    const timeline = await this.#timeline({ subject, predicate });
    const save = (fact: OpenFact): string => {
      const record = sealFact(space.cipher, fact);
      timeline.set(record.id, record);
      this.#changed.set(record.id, record);
      return record.id;
    };

    const single = isSingleValued(predicateName(statement.predicate));
    const rivals = [...timeline.values()].filter(({ edge }) => single || edge.object === object);
    const standing = rivals.find(({ edge }) => holdsAt(edge, validFrom));
    if (standing?.edge.object === object) return save(confirmed(openFact(space.cipher, standing), statement));

    const laterStarts = rivals.map(({ edge }) => edge.validFrom).filter((start) => start > validFrom);
    const validUntil = laterStarts.reduce(earlier, standing?.edge.validUntil ?? null);
    if (standing) save(endedAt(openFact(space.cipher, standing), validFrom, now));
    const fact = this.#newFact(
      statement,
      { subject, predicate, object, validFrom, validUntil },
      standing?.id ?? null,
    );
    return save(endedAt(fact, validUntil, now));
  }

  async #timeline({
    subject,
    predicate,
  }: Pick<Edge, 'subject' | 'predicate'>): Promise<Map<string, FactRecord>> {
    let timeline = this.#timelines.get(subject + predicate);
    if (!timeline) {
      const facts = await this.ledger.records.timeline(this.space.id, subject, predicate);
      timeline = new Map(facts.filter((fact) => isLive(fact, this.now)).map((fact) => [fact.id, fact]));
      this.#timelines.set(subject + predicate, timeline);
    }
    return timeline;
  }

  #newFact(statement: Statement, edge: Edge, supersedes: string | null): OpenFact {
    const { subject, predicate, value, confidence, agent, keepUntil, sources } = statement;
    return {
      record: {
        id: randomUUID(),
        owner: this.space.id,
        kind: 'fact',
        status: 'active',
        retention: 'fact',
        at: statement.at,
        createdAt: this.now,
        deletedAt: null,
        private: false,
        session: null,
        agent: agentLabel(this.space.cipher, agent),
        labels: labelsOf(this.space, { session: null, agent }),
        sourceKey: null,
        valueIds: statement.valueIds,
        vectorIds: [],
        sources: sources.map(({ stub }) => stub),
        edge,
      },
      body: {
        subject,
        predicate,
        value,
        confidence,
        supersedes,
        agent,
        sourceIds: sourceIdsOf(statement),
        standalone: sources.length === 0,
        keepUntil,
        historyUntil: null,
      },
    };
  }
}

function confirmed({ record, body }: OpenFact, statement: Statement): OpenFact {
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
      sourceIds: { ...body.sourceIds, ...sourceIdsOf(statement) },
      standalone: body.standalone || statement.sources.length === 0,
      // The newest statement decides: restating a fact with a TTL is a request to forget it, and without one, to keep it.
      keepUntil: statement.keepUntil,
    },
  };
}

function sourceIdsOf({ sources }: Statement): Record<string, string | null> {
  return Object.fromEntries(sources.map(({ stub, sourceId }) => [stub.id, sourceId]));
}

import { randomUUID } from 'node:crypto';
import type { Blind, MaskedText } from '../../domain/brands.js';
import { endedAt, holdsAt, type OpenFact } from '../../domain/facts.js';
import { predicateName } from '../../domain/predicates.js';
import { isLive, type Edge, type FactRecord, type SourceStub } from '../../domain/records.js';
import { earlier, type Instant } from '../../domain/time.js';
import { termsOf } from '../../language/terms.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import { agentLabel, labelsOf } from '../../vault/labels.js';
import { isSingleValued } from '../../vault/policy/policy.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { entityKey, predicateKey } from './entities.js';

/** Somebody's word that a subject has a value, from some time on. */
export interface Statement {
  subject: MaskedText;
  predicate: MaskedText;
  value: MaskedText;
  /** The entity that the value stands for, when it is a relative or a pet with facts of its own. */
  object?: string;
  topic?: string | null;
  speaker?: Blind | null;
  /** It comes from a system of record. */
  authoritative?: boolean;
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
  /** For each subject, its live facts by id, as they stand after the statements so far. */
  readonly #subjects = new Map<Blind, Map<string, FactRecord>>();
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

  async about(subject: string): Promise<OpenFact[]> {
    const facts = await this.#factsOf(entityKey(this.space, subject));
    return [...facts.values()].map((record) => openFact(this.space.cipher, record));
  }

  /**
   * Returns the id of the fact that now says this. Null when the statement is set aside: a system of record says
   * otherwise, or the same was retracted as never true and this is its source again.
   */
  async state(statement: Statement): Promise<string | null> {
    const { validFrom, authoritative = false } = statement;
    const { edge, timeline } = await this.#timeline(statement);
    const retracted = timeline.filter(
      ({ record }) => record.status === 'retracted' && record.edge.object === edge.object,
    );
    if (
      retracted.some(({ record }) =>
        record.sources.some(({ digest }) => statement.sources.some(({ stub }) => stub.digest === digest)),
      )
    )
      return null;

    const single = isSingleValued(this.space.policy, predicateName(statement.predicate));
    const rivals = timeline.filter(
      ({ record, body }) =>
        record.status !== 'retracted' &&
        (single ||
          record.edge.object === edge.object ||
          (body.topic !== null && body.topic === statement.topic)),
    );
    const standing = rivals.findLast(({ record }) => holdsAt(record.edge, validFrom));
    if (standing?.record.edge.object === edge.object) return this.#save(confirmed(standing, statement));
    if (standing?.body.authoritative && !authoritative) return null;

    // A system of record outranks what was said in chat, even if that was said later.
    const later = rivals.filter(({ record }) => record.edge.validFrom > validFrom);
    const overruled = later.filter(
      ({ record, body }) => authoritative && !body.authoritative && record.edge.validFrom <= this.now,
    );
    for (const fact of overruled) this.#saveEnded(fact, fact.record.edge.validFrom);
    const starts = later
      .filter((fact) => !overruled.includes(fact))
      .map(({ record }) => record.edge.validFrom);

    // The standing fact was said again after this statement's time, so it is the newer word and stays.
    const outlived =
      standing !== undefined &&
      standing.body.assertedAt > validFrom &&
      authoritative <= standing.body.authoritative;
    const inherited = overruled.length > 0 ? null : (standing?.record.edge.validUntil ?? null);
    const validUntil = starts.reduce(earlier, outlived ? standing.body.assertedAt : inherited);
    if (standing && !outlived) this.#saveEnded(standing, validFrom);
    const fact = this.#newFact(
      statement,
      { ...edge, validFrom, validUntil },
      standing && !outlived ? standing.record.id : null,
    );
    return this.#saveEnded(fact, validUntil);
  }

  /** Ends what a statement says holds no longer: the facts with its value or topic, or with an empty value all of its predicate. */
  async end(statement: Statement): Promise<void> {
    const { validFrom, value, topic = null } = statement;
    const { edge, timeline } = await this.#timeline(statement);
    const terms = termsOf(value);
    for (const fact of timeline) {
      const { record, body } = fact;
      const stated = termsOf(body.value);
      const meant =
        value === '' ||
        record.edge.object === edge.object ||
        (body.entity === null && terms.length > 0 && terms.every((term) => stated.includes(term)));
      const current =
        record.status !== 'retracted' && holdsAt(record.edge, validFrom) && body.assertedAt <= validFrom;
      if (!(meant || (topic !== null && body.topic === topic)) || !current || body.authoritative) continue;
      this.#saveEnded(fact, validFrom);
      // What is known of a pet or a relative becomes history with them.
      const theirs = body.entity === null ? [] : await this.about(body.entity);
      for (const own of theirs) if (holdsAt(own.record.edge, validFrom)) this.#saveEnded(own, validFrom);
    }
  }

  async #timeline({
    subject,
    predicate,
    value,
    object,
  }: Statement): Promise<{ edge: Pick<Edge, 'subject' | 'predicate' | 'object'>; timeline: OpenFact[] }> {
    const { space } = this;
    const edge = {
      subject: entityKey(space, subject),
      predicate: predicateKey(space, predicate),
      object: entityKey(space, object ?? value),
    };
    const facts = [...(await this.#factsOf(edge.subject)).values()].filter(
      (record) => record.edge.predicate === edge.predicate,
    );
    return {
      edge,
      timeline: facts
        .toSorted((a, b) => a.edge.validFrom - b.edge.validFrom)
        .map((record) => this.#open(record)),
    };
  }

  readonly #opened = new WeakMap<FactRecord, OpenFact>();

  #open(record: FactRecord): OpenFact {
    const fact = this.#opened.get(record) ?? openFact(this.space.cipher, record);
    this.#opened.set(record, fact);
    return fact;
  }

  async #factsOf(subject: Blind): Promise<Map<string, FactRecord>> {
    let facts = this.#subjects.get(subject);
    if (!facts) {
      const stored = await this.ledger.records.about(this.space.id, subject);
      facts = new Map(stored.filter((fact) => isLive(fact, this.now)).map((fact) => [fact.id, fact]));
      this.#subjects.set(subject, facts);
    }
    return facts;
  }

  #saveEnded(fact: OpenFact, validUntil: Instant | null): string {
    return this.#save(endedAt(fact, validUntil, this.now, this.space.policy.lifetimes));
  }

  #save(fact: OpenFact): string {
    const record = sealFact(this.space.cipher, fact);
    this.#subjects.get(record.edge.subject)?.set(record.id, record);
    this.#changed.set(record.id, record);
    return record.id;
  }

  #newFact(statement: Statement, edge: Edge, supersedes: string | null): OpenFact {
    const {
      subject,
      predicate,
      value,
      confidence,
      agent,
      keepUntil,
      sources,
      topic = null,
      speaker = null,
      authoritative = false,
    } = statement;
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
        entity: statement.object ?? null,
        topic,
        speaker,
        authoritative,
        assertedAt: edge.validFrom,
        retraction: null,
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
      authoritative: body.authoritative || (statement.authoritative ?? false),
      // Restating a fact for a day that is yet to come says nothing newer about today.
      assertedAt: Math.max(body.assertedAt, Math.min(statement.validFrom, statement.at)),
      speaker: body.speaker ?? statement.speaker ?? null,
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

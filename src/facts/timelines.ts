import type { AuditAction } from '../domain/audit-actions.js';
import type { Blind, MaskedText } from '../domain/brands.js';
import { contradict, endFact, holdsAt, predecessorOf, type OpenFact } from '../domain/facts.js';
import { predicateName } from '../domain/predicates.js';
import { isLive, soleReaderOf, type Edge, type FactRecord } from '../domain/records.js';
import { mapWithPauses, pause } from '../platform/pause.js';
import { earlier, type Instant } from '../platform/time.js';
import { isSingleValued } from '../policy/policy.js';
import { openFact, sealFact } from '../vault/bodies.js';
import { entityKey, predicateKey } from '../vault/entity-keys.js';
import { composeMasked } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { backersOf, resolveFor, winnerBy } from './disputes.js';
import { asRetracted, confirmed, edgeOf, factOf, type Statement } from './statements.js';
import { SubjectFacts } from './subject-facts.js';

/** The reason of a retraction that was read from a message. */
export const TAKEN_BACK = composeMasked('The speaker took it back.');

/**
 * Places statements on the timelines of their subjects and predicates. A repeated value confirms the fact. A
 * new value ends the fact before it. A statement that arrives late takes its place in the past, and displaces
 * nothing newer.
 */
export class Timelines {
  /** Each subject's live facts, including the changes so far. */
  readonly #subjects = new Map<Blind, SubjectFacts>();
  readonly #changed = new Map<string, FactRecord>();
  readonly #opened = new WeakMap<FactRecord, OpenFact>();

  /** The disputes that the statements opened or ended, for the audit trail. */
  readonly disputes: { action: AuditAction; ids: string[] }[] = [];

  /** With `privateTo`, the timelines contain only that agent's private facts. */
  constructor(
    private readonly space: OpenSpace,
    private readonly now: Instant,
    private readonly privateTo: Blind | null = null,
    /** Selects the facts that no statement may confirm, replace or end. */
    private readonly isFixed: (fact: OpenFact) => boolean = () => false,
  ) {}

  /** Every fact that was made or changed, by id. They must be committed together. */
  get changed(): ReadonlyMap<string, FactRecord> {
    return this.#changed;
  }

  async about(subject: string, only?: { predicate: string; value: string }): Promise<OpenFact[]> {
    const { space } = this;
    const facts = await this.#factsOf(entityKey(space, subject));
    const records = only
      ? facts.with(predicateKey(space, only.predicate), entityKey(space, only.value))
      : facts.with();
    return mapWithPauses(records, (record) => this.#open(record));
  }

  /** The facts on one timeline, by the graph's keys. */
  async on({ subject, predicate }: Pick<Edge, 'subject' | 'predicate'>): Promise<OpenFact[]> {
    return (await this.#factsOf(subject)).with(predicate).map((record) => this.#open(record));
  }

  /**
   * Returns the id of the fact that now says this. Returns null if the statement is rejected: a system of
   * record says otherwise, or the same value from the same source was retracted.
   */
  async state(statement: Statement): Promise<string | null> {
    await pause();
    const single = isSingleValued(this.space.policy, predicateName(statement.predicate));
    const { edge, timeline } = await this.#timeline(statement, { ofItsValue: !single && !statement.topic });
    const retracted = timeline.filter(
      ({ record }) => record.status === 'retracted' && record.edge.object === edge.object,
    );
    if (retracted.some((fact) => isSourceAgain(fact, statement))) return null;

    const rivals = timeline.filter(
      ({ record, body }) =>
        record.status !== 'retracted' &&
        (single ||
          record.edge.object === edge.object ||
          (body.topic !== null && body.topic === statement.topic)),
    );
    const validThen = rivals.filter(({ record }) => holdsAt(record.edge, statement.validFrom));
    if (validThen.some(this.isFixed)) return null;
    const others = validThen.filter(({ record }) => record.edge.object !== edge.object);
    if (
      !statement.authoritative &&
      others.length === validThen.length &&
      others.some(({ body }) => body.authoritative)
    )
      return null;

    const opposed = rivals.filter(
      (fact) => contradict(fact.record.edge, edge, this.now) && this.#isAnotherAgents(fact, statement.agent),
    );
    const id = this.#place(
      statement,
      rivals.filter((fact) => !opposed.includes(fact)),
    );
    if (this.space.team !== null && single) await this.#dispute(this.space.team, statement, id);
    return id;
  }

  #place(statement: Statement, rivals: readonly OpenFact[]): string {
    const { validFrom, authoritative = false } = statement;
    const { record: fresh, body: freshBody } = factOf(this.space, statement, this.now);
    const validThen = rivals.filter(({ record }) => holdsAt(record.edge, validFrom));
    const inForce =
      validThen.findLast(({ record }) => record.edge.object === fresh.edge.object) ?? validThen.at(-1);
    if (inForce?.record.edge.object === fresh.edge.object) {
      // An agent that adopts another agent's version gives up its own.
      for (const own of validThen)
        if (own !== inForce && own.record.status === 'disputed') this.#saveEnded(own, validFrom);
      return this.#save(confirmed(inForce, statement));
    }

    // A system of record outranks what was said in chat, even if that was said later.
    const later = rivals.filter(({ record }) => record.edge.validFrom > validFrom);
    const overruled = later.filter(
      ({ record, body }) => authoritative && !body.authoritative && record.edge.validFrom <= this.now,
    );
    for (const fact of overruled) this.#saveEnded(fact, fact.record.edge.validFrom);
    const starts = later
      .filter((fact) => !overruled.includes(fact))
      .map(({ record }) => record.edge.validFrom);

    // The fact in force was restated after this statement's time, so that fact is newer and stays.
    const outlived =
      inForce !== undefined &&
      inForce.body.assertedAt > validFrom &&
      authoritative <= inForce.body.authoritative;
    const inherited = overruled.length > 0 ? null : (inForce?.record.edge.validUntil ?? null);
    const validUntil = starts.reduce(earlier, outlived ? inForce.body.assertedAt : inherited);
    if (inForce && !outlived) this.#saveEnded(inForce, validFrom);
    const supersedes = inForce && !outlived ? inForce.record.id : null;
    return this.#saveEnded(
      { record: { ...fresh, private: this.privateTo !== null }, body: { ...freshBody, supersedes } },
      validUntil,
    );
  }

  /** Whether this is a team's fact that another agent has stated. */
  #isAnotherAgents(fact: OpenFact, agent: string): boolean {
    return this.space.team !== null && backersOf(fact).some((backer) => backer !== agent);
  }

  /** Marks the new fact and its rivals as disputed, unless the team's rule can choose a winner. */
  async #dispute(team: string, statement: Statement, id: string): Promise<void> {
    const { timeline } = await this.#timeline(statement);
    const stated = timeline.find(({ record }) => record.id === id);
    if (!stated) return;
    const rivals = timeline
      .filter(
        ({ record }) =>
          record.status !== 'retracted' && contradict(record.edge, stated.record.edge, this.now),
      )
      .map((fact) => ({
        ...fact,
        body: { ...fact.body, backers: backersOf(fact).filter((agent) => agent !== statement.agent) },
      }));
    if (rivals.length === 0) {
      if (stated.record.status !== 'disputed') return;
      this.#save({ ...stated, record: { ...stated.record, status: 'active' } });
      this.disputes.push({ action: 'dispute.resolve', ids: [id] });
      return;
    }

    const sides = [...rivals, stated];
    this.disputes.push({ action: 'dispute.open', ids: sides.map(({ record }) => record.id) });
    const { conflicts, lifetimes } = this.space.policy;
    const rules = conflicts.get(team);
    const winner = rules && winnerBy(rules, sides);
    if (!winner) {
      for (const { record, body } of sides) this.#save({ record: { ...record, status: 'disputed' }, body });
      return;
    }
    const how = { rule: rules.rule, agent: null, reason: null, at: this.now };
    const outcome = resolveFor(
      winner,
      sides.filter((side) => side !== winner),
      how,
      lifetimes,
    );
    this.disputes.push({ action: 'dispute.resolve', ids: outcome.map((fact) => this.#save(fact)) });
  }

  /** The facts that a message sent at `at` can end or take back: valid or announced by then. */
  async current(
    subject: string,
    at: Instant,
    only?: { predicate: string; value: string },
  ): Promise<OpenFact[]> {
    return (await this.about(subject, only)).filter((fact) => mayEnd(fact, at) && !this.isFixed(fact));
  }

  /** Ends a fact. If its value is a pet or a relative, also ends the facts about them. */
  async endFact(fact: OpenFact, at: Instant): Promise<void> {
    this.#saveEnded(fact, at);
    const theirs = fact.body.entity === null ? [] : await this.about(fact.body.entity);
    for (const own of theirs)
      if (holdsAt(own.record.edge, at) && !this.isFixed(own)) this.#saveEnded(own, at);
  }

  /** Marks a fact as never true. The fact that it replaced is extended to this fact's end. */
  async retract({ record, body }: OpenFact, reason: MaskedText): Promise<void> {
    const { now, space } = this;
    const timeline = (await this.#factsOf(record.edge.subject)).with();
    const before = predecessorOf({ record, body }, timeline, now);
    this.#save(asRetracted(space, { record, body }, reason, now));
    if (before && !this.isFixed(this.#open(before)))
      this.#saveEnded(this.#open(before), record.edge.validUntil);
    for (const own of body.entity === null ? [] : await this.current(body.entity, record.at))
      this.#saveEnded(own, own.record.edge.validFrom);
  }

  async #timeline(
    statement: Statement,
    { ofItsValue = false } = {},
  ): Promise<{ edge: Edge; timeline: OpenFact[] }> {
    const edge = edgeOf(this.space, statement);
    const facts = (await this.#factsOf(edge.subject)).with(
      edge.predicate,
      ofItsValue ? edge.object : undefined,
    );
    return {
      edge,
      timeline: facts
        .toSorted((a, b) => a.edge.validFrom - b.edge.validFrom)
        .map((record) => this.#open(record)),
    };
  }

  #open(record: FactRecord): OpenFact {
    const fact = this.#opened.get(record) ?? openFact(this.space, record);
    this.#opened.set(record, fact);
    return fact;
  }

  async #factsOf(subject: Blind): Promise<SubjectFacts> {
    let facts = this.#subjects.get(subject);
    if (!facts) {
      const stored = (await this.space.records.factsAbout(subject)).filter(
        (fact) =>
          isLive(fact, this.now) && fact.status !== 'proposed' && soleReaderOf(fact) === this.privateTo,
      );
      facts = new SubjectFacts(stored);
      this.#subjects.set(subject, facts);
    }
    return facts;
  }

  #saveEnded(fact: OpenFact, validUntil: Instant | null): string {
    return this.#save(endFact(fact, validUntil, this.now, this.space.policy.lifetimes));
  }

  #save(fact: OpenFact): string {
    const record = sealFact(this.space, fact);
    this.#subjects.get(record.edge.subject)?.put(record);
    this.#changed.set(record.id, record);
    return record.id;
  }
}

/** A message cannot end a fact from a system of record, or a fact that was restated later. */
function mayEnd({ record, body }: OpenFact, at: Instant): boolean {
  const stands =
    record.edge.validFrom > at ? record.at <= at : holdsAt(record.edge, at) && body.assertedAt <= at;
  return stands && record.status !== 'retracted' && !body.authoritative;
}

/**
 * Whether a statement comes from a source of this retracted fact. If the speaker took the fact back, only the
 * same message counts, so they may say it again. If a caller retracted it, any message with the same text
 * counts.
 */
function isSourceAgain({ record, body }: OpenFact, { sources }: Statement): boolean {
  const by = body.retraction?.reason === TAKEN_BACK ? 'id' : 'digest';
  return record.sources.some((source) => sources.some(({ stub }) => stub[by] === source[by]));
}

import { holdsAt, THE_USER, type OpenFact } from '../domain/facts.js';
import type { OpenMemory } from '../domain/records.js';
import type { Claim } from '../language/facts/rules.js';
import { distinct, idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { isSingleValued } from '../policy/policy.js';
import { entityKey } from '../vault/entity-keys.js';
import { composeMasked } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { valueIdsIn } from '../vault/tokens/masking.js';
import { endedBy, namesValue, predicateOf, slipOf } from './claims/corrections.js';
import { sourceOf } from './sources.js';
import type { Statement } from './statements.js';
import { Subjects } from './subjects.js';
import { TAKEN_BACK, type Timelines } from './timelines.js';

export interface MessageWithClaims extends OpenMemory {
  claims: readonly Claim[];
  /** The id of the speaker's previous turn. */
  previous?: string | undefined;
}

/** The confidence of a claim that the rules have read, since the rules give none. */
export const RULE_CONFIDENCE = 0.9;
/** An ending needs only this share of `minConfidence`, because it must also name a stored fact. */
const SHARE_FOR_ENDINGS = 0.5;

/** To like a thing is to stop disliking it. */
const OPPOSITES = new Map([
  ['likes', 'dislikes'],
  ['dislikes', 'likes'],
]);

function isSureEnough({ confidence = RULE_CONFIDENCE, ended, corrects }: Claim, least: number): boolean {
  const mustNameFact = ended === true || corrects === 'bare';
  return confidence >= least * (mustNameFact ? SHARE_FOR_ENDINGS : 1);
}

/** A checksum or an "@" has settled these types, so an IBAN is nobody's phone number whatever the words around it. */
function fitsItsType({ predicate, value }: Claim): boolean {
  const type = /^\[(IBAN|CARD|EMAIL)_[\d.]+\]$/.exec(value)?.[1];
  return type === undefined || !['phone', 'email'].includes(predicate) || predicate === type.toLowerCase();
}

/** The state of one message while its claims are placed. */
interface Placing extends MessageWithClaims {
  speaker: string;
  at: Instant;
  source: Statement['sources'][number];
  /** The facts that the message has taken back so far, or has ended from the turn before. */
  slips: OpenFact[];
}

/** Turns what users said of themselves into facts. */
export class Extraction {
  /** The facts that were stated or confirmed, in order. */
  readonly ids = new Set<string>();
  readonly #subjects: Subjects;

  constructor(
    private readonly timelines: Timelines,
    private readonly space: OpenSpace,
    private readonly now: Instant,
  ) {
    this.#subjects = new Subjects(timelines, space);
  }

  /** Places the messages in order of time. Calls `onEach` just before each message. */
  async placeAll<M extends MessageWithClaims>(
    messages: readonly M[],
    onEach?: (message: M) => void,
  ): Promise<void> {
    const speakers = distinct(
      messages.flatMap(({ body }) => (body.name === null ? [] : [entityKey(this.space, body.name)])),
    );
    for (const message of messages.toSorted((a, b) => a.record.at - b.record.at)) {
      onEach?.(message);
      await this.place(message, { inCompany: speakers.length > 1 });
    }
  }

  /** Places one message's claims in the graph. `inCompany` says that others spoke in the same call. */
  async place(message: MessageWithClaims, { inCompany }: { inCompany: boolean }): Promise<void> {
    const claims = message.claims.filter(
      (claim) => isSureEnough(claim, this.space.policy.minConfidence) && fitsItsType(claim),
    );
    if (claims.length === 0) return;
    const speaker = await this.#subjects.ofSpeaker(message.body.name, inCompany);
    // A message that is dated in the future still says what is true now.
    const placing = {
      ...message,
      speaker,
      at: Math.min(message.record.at, this.now),
      slips: [],
      source: sourceOf(this.space, message.record),
    };
    // Endings come first, so that "not Basic but Plus" and "Plus, not Basic" give the same result.
    for (const claim of claims.toSorted((a, b) => Number(b.ended ?? false) - Number(a.ended ?? false))) {
      if (claim.ended) await this.#end(placing, claim);
      else if (claim.corrects === 'bare') await this.#correct(placing, claim);
      else await this.#state(placing, claim);
    }
  }

  async #state(placing: Placing, claim: Claim): Promise<void> {
    const { speaker, at, slips } = placing;
    const companion = claim.about && (await this.#subjects.ofCompanion(speaker, claim.about, at));
    if (companion === null) return;
    const { predicate, value, topic = null } = claim;
    const subject = companion?.entity ?? speaker;
    if (claim.corrects && slips.length === 0) await this.#takeBackSlip(placing, subject, claim);

    // "She" does not restate that there is a sister. That fact keeps the turn before as its only source.
    if (companion && claim.about?.ofTurnBefore) {
      if (!(await this.#saidLast(placing)).some(({ body }) => body.entity === subject)) return;
    } else if (companion) {
      const { link, noun, name } = companion.about;
      // "My son moves to Bonn in May" announces the move, and not the son.
      const own = predicate === '' ? claim : { ...claim, from: at };
      await this.#add(this.#statement(placing, own, [speaker, link, noun], { object: subject }));
      if (name !== undefined) await this.#add(this.#statement(placing, own, [subject, 'name', name]));
    }
    if (predicate === '') return;
    await this.#add(this.#statement(placing, claim, [subject, predicate, value], { topic }));
    const opposite = OPPOSITES.get(predicate);
    const opposed = opposite ? await this.timelines.current(subject, at, { predicate: opposite, value }) : [];
    for (const fact of opposed) await this.#endOne(placing, claim, fact);
  }

  async #end(placing: Placing, claim: Claim): Promise<void> {
    const { speaker, at } = placing;
    const companion = claim.about && (await this.#subjects.ofCompanion(speaker, claim.about, at));
    if (companion === null) return;
    const isOfLink = companion !== undefined && claim.predicate === '';
    const facts = claim.ofTurnBefore
      ? await this.#saidLast(placing)
      : await this.timelines.current(isOfLink ? speaker : (companion?.entity ?? speaker), at);
    // "I quit my job" does not call off the next one.
    const meant = claim.value === '' ? facts.filter(({ record }) => record.edge.validFrom <= at) : facts;
    const ended = isOfLink
      ? facts.filter(({ record }) => record.edge.object === entityKey(this.space, companion.entity))
      : endedBy(claim, meant, isSingleValued(this.space.policy, claim.predicate));

    for (const fact of ended) await this.#endOne(placing, claim, fact);
  }

  async #endOne({ at, slips }: Placing, claim: Claim, fact: OpenFact): Promise<void> {
    const isAnnounced = fact.record.edge.validFrom > at;
    if (claim.denied || claim.ofTurnBefore) slips.push(fact);
    await (claim.denied || isAnnounced
      ? this.timelines.retract(fact, TAKEN_BACK)
      : this.timelines.endFact(fact, at));
  }

  /** A bare value replaces the value that the message has denied, or else a value from the turn before. */
  async #correct(placing: Placing, claim: Claim): Promise<void> {
    const { about, value } = claim;
    const asStated = about && claim.predicate === '' ? { ...claim, predicate: about.link } : claim;
    const slip = placing.slips[0] ?? slipOf(asStated, await this.#saidLast(placing));
    if (!slip || (slip.body.entity !== null) !== (asStated !== claim) || slip.body.value === value) return;
    if (placing.slips.length === 0) await this.timelines.retract(slip, TAKEN_BACK);
    placing.slips.push(slip);

    const { subject, topic } = slip.body;
    const dated = { ...claim, from: Math.max(placing.at, slip.record.edge.validFrom) };
    if (asStated !== claim) await this.#state(placing, dated);
    else await this.#add(this.#statement(placing, dated, [subject, predicateOf(slip), value], { topic }));
  }

  /**
   * Retracts the value that a correction replaces. For a single-valued predicate, that is the current value.
   * Otherwise it is the value from the turn before.
   */
  async #takeBackSlip(placing: Placing, subject: string, claim: Claim): Promise<void> {
    const { predicate, value } = claim;
    const facts = isSingleValued(this.space.policy, predicate)
      ? (await this.timelines.current(subject, placing.at)).filter(({ record }) =>
          holdsAt(record.edge, placing.at),
        )
      : (await this.#saidLast(placing)).filter(({ body }) => body.subject === subject);
    const slip = slipOf({ predicate, value }, facts);
    if (slip && !namesValue(value, slip.body.value)) await this.timelines.retract(slip, TAKEN_BACK);
  }

  /**
   * The current facts that the speaker's previous turn stated, about the speaker or their relatives and pets.
   */
  async #saidLast({ speaker, at, previous }: Placing): Promise<OpenFact[]> {
    const facts = await this.timelines.current(speaker, at);
    for (const entity of facts.flatMap(({ body }) => body.entity ?? []))
      facts.push(...(await this.timelines.current(entity, at)));
    return facts.filter(({ record }) => previous !== undefined && idsOf(record.sources).includes(previous));
  }

  async #add(statement: Statement): Promise<void> {
    const id = await this.timelines.state(statement);
    if (id !== null) this.ids.add(id);
  }

  #statement(
    { record, body, at, source }: Placing,
    { from = at, confidence = RULE_CONFIDENCE }: Claim,
    [subject, predicate, value]: readonly [string, string, string],
    rest: Partial<Statement> = {},
  ): Statement {
    const { space } = this;
    return {
      subject: composeMasked(subject),
      predicate: composeMasked(predicate),
      value: composeMasked(value),
      valueIds: valueIdsIn([subject, value], space.values).filter((id) => record.valueIds.includes(id)),
      validFrom: from,
      at,
      keepUntil: null,
      confidence,
      isRead: true,
      agent: body.agent,
      sources: [source],
      speaker: subject === THE_USER && body.name !== null ? entityKey(space, body.name) : null,
      ...rest,
    };
  }
}

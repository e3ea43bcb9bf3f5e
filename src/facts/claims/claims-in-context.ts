import { holdsAt, THE_USER } from '../../domain/facts.js';
import { audienceOf, isLive, PUBLISHED, type FactRecord } from '../../domain/records.js';
import type { Claim } from '../../language/facts/rules.js';
import { isSmallTalk } from '../../language/small-talk.js';
import { itemAt } from '../../platform/lists.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { openFact, openLiveMemory } from '../../vault/bodies.js';
import { entityKey } from '../../vault/entity-keys.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { namesPart, partsOf } from './corrections.js';
import { mayDependOnEarlier, turnsBefore, type Turn } from './previous-turns.js';
import { readClaims } from './read-claims.js';

interface TurnWithQuestion extends Turn {
  question: string | undefined;
}

export interface MessageClaims {
  /** What a message says of its speaker. */
  claims: Claim[];
  /** The id of the speaker's earlier turn that the message was read with. */
  previous: string | undefined;
}

/** The parts of a value, and the id of the message that stated it. */
interface StatedValue {
  parts: string[];
  source: string;
}

/** A message is compared with this many of the latest values. */
const MOST_VALUES = 100;

/**
 * Reads each message together with its speaker's previous turn. A message may claim nothing but name a value,
 * as in "the nut thing was a false alarm". Such a message is read again with the turn that stated the value.
 */
export async function claimsInContext(
  services: Services,
  space: OpenSpace,
  messages: readonly TurnWithQuestion[],
  now: Instant,
): Promise<MessageClaims[]> {
  async function read(
    some: readonly TurnWithQuestion[],
    earlier: readonly (Turn | undefined)[],
  ): Promise<MessageClaims[]> {
    const utterances = some.map(({ record: { at }, body: { text }, question }, i) => ({
      text,
      at,
      question,
      earlier: earlier[i]?.body.text,
    }));
    const claims = await readClaims(services, space, utterances);
    return claims.map((own, i) => ({ claims: own, previous: earlier[i]?.record.id }));
  }

  const hasHead = services.encoder?.problem() === null;
  const [turns, facts] = await Promise.all([
    turnsBefore(space, messages, now),
    hasHead && messages.some(mayNameValue) ? space.records.factsAbout(entityKey(space, THE_USER)) : [],
  ]);
  const claimed = await read(messages, turns);
  if (!hasHead) return claimed;

  let stored: StatedValue[] | undefined;
  const inCall: StatedValue[] = [];
  for (const [i, message] of messages.entries()) {
    const { claims, previous } = itemAt(claimed, i);
    const { text } = message.body;
    inCall.push(...claims.map(({ value }) => ({ parts: partsOf(value), source: message.record.id })));
    if (claims.length > 0 || !mayNameValue(message)) continue;

    stored ??= currentValues(space, facts, now);
    const messageParts = partsOf(text);
    const named = [...stored, ...inCall.slice(-MOST_VALUES)].findLast((value) =>
      namesPart(messageParts, value.parts),
    );
    if (!named || named.source === previous) continue;
    const turn =
      messages.find(({ record }) => record.id === named.source) ??
      (await openLiveMemory(space, named.source, now));
    if (!turn || !isOwnEarlier(turn, message)) continue;
    const again = itemAt(await read([{ ...message, question: undefined }], [turn]), 0);
    const takenBack = again.claims.filter(
      ({ ofTurnBefore, value }) => ofTurnBefore && namesPart(messageParts, partsOf(value)),
    );
    claimed[i] = { ...again, claims: takenBack };
  }
  return claimed;
}

function mayNameValue(message: Turn): boolean {
  const { text } = message.body;
  return mayDependOnEarlier(message) && !text.includes('?') && !isSmallTalk(text);
}

/** The values of the facts that hold now, oldest first. */
function currentValues(space: OpenSpace, facts: readonly FactRecord[], now: Instant): StatedValue[] {
  return facts
    .filter((fact) => isLive(fact, now) && PUBLISHED.includes(fact.status) && holdsAt(fact.edge, now))
    .toSorted((a, b) => a.at - b.at)
    .slice(-MOST_VALUES)
    .flatMap((fact) =>
      fact.sources
        .slice(-1)
        .map(({ id }) => ({ parts: partsOf(openFact(space, fact).body.value), source: id })),
    );
}

function isOwnEarlier(turn: Turn, { record, body }: Turn): boolean {
  return (
    turn.body.role === 'user' &&
    turn.body.name === body.name &&
    audienceOf(turn.record) === audienceOf(record) &&
    turn.record.at <= record.at
  );
}

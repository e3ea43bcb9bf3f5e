import type { MemoryFilter } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import { PUBLISHED, type Reader, type RecordFilter } from '../domain/records.js';
import { foldWord } from '../language/words.js';
import { canonicalJson, mapObject, type JsonObject } from '../platform/json.js';
import { distinct } from '../platform/lists.js';
import { fromIso, type Instant } from '../platform/time.js';
import type { RecordQuery } from '../stores/ledger/port.js';
import type { Cipher } from './keys/cipher.js';
import type { OpenSpace } from './spaces.js';

/** The properties of a record that a filter can match. */
export interface Traits {
  session: Blind | null;
  agent?: string | undefined;
  kind?: string | undefined;
  /** The `seriesKey` of the record's title. */
  series?: Blind | undefined;
  tags?: readonly string[] | undefined;
  metadata?: JsonObject | undefined;
}

/** Tokens are restored first, so that a filter matches whether it names a value or the value's token. */
export function labelsOf({ cipher, values }: Pick<OpenSpace, 'cipher' | 'values'>, traits: Traits): Blind[] {
  const { session, agent, kind, series, tags = [], metadata = {} } = traits;
  const restore = (text: string): string => values.restore(text);
  // A masked number comes back as a string, so numbers are compared as text.
  const pairs = Object.entries(
    mapObject(metadata, { key: restore, value: (value) => restore(String(value)) }),
  );
  return distinct([
    ...(session === null ? [] : [session]),
    ...(agent === undefined ? [] : [agentLabel(cipher, agent)]),
    ...(kind === undefined ? [] : [cipher.blind('kind', kind)]),
    ...(series === undefined ? [] : [series]),
    ...tags.map((tag) => cipher.blind('tag', restore(tag))),
    ...pairs.map(([key, value]) => cipher.blind('metadata', key, canonicalJson(value))),
  ]);
}

/**
 * Identifies the versions of one title. It hashes the unmasked title with the owner's key, because two titles
 * about a user may read the same once masked.
 */
export function seriesKey({ owner, values }: Pick<OpenSpace, 'owner' | 'values'>, title: string): Blind {
  return owner.cipher.blind('title', foldWord(values.restore(title)).trim());
}

/** Marks the messages that may belong to the standing profile. */
export function standingLabel(cipher: Cipher, predicate: string): Blind {
  return cipher.blind('standing', predicate);
}

export function agentLabel(cipher: Cipher, agent: string): Blind {
  return cipher.blind('agent', agent);
}

/** When a user-bound credential reads a team, `space` must come from `aboutUser`. */
export function readerOf(
  space: OpenSpace,
  { agent, user }: Pick<Caller, 'agent' | 'user'>,
  now: Instant,
): Reader {
  const owners = space.team !== null && user !== null ? [space.id, space.owner.id] : undefined;
  return { agent: agentLabel(space.cipher, agent), now, owners };
}

/** In a team, a credential that is bound to a user may change only what is about that user. */
export function writerOf(space: OpenSpace, caller: Pick<Caller, 'agent' | 'user'>, now: Instant): Reader {
  const reader = readerOf(space, caller, now);
  return { ...reader, owners: reader.owners?.filter((owner) => owner !== space.id) };
}

/** The part of a query that leaves out what is not for a reader. */
export function readableBy({
  agent,
  now,
  owners,
}: Reader): Pick<RecordQuery, 'agent' | 'liveAt' | 'owners' | 'statuses' | 'labels'> {
  return { agent, liveAt: now, owners, statuses: PUBLISHED, labels: [] };
}

/** `session` is the label of `filter.sessionId`. */
export function blindFilter(space: OpenSpace, filter: MemoryFilter, session: Blind | null): RecordFilter {
  return {
    labels: labelsOf(space, {
      ...filter,
      session,
      series: filter.title === undefined ? undefined : seriesKey(space, filter.title),
    }),
    after: fromIso(filter.after),
    before: fromIso(filter.before),
  };
}

/**
 * `apartFor` gives an agent its own source ids for private and proposed records. Otherwise another agent could
 * learn of those records from a conflict.
 */
export function sourceKeyOf(
  { owner }: Pick<OpenSpace, 'owner'>,
  session: Blind | null,
  sourceId: string,
  apartFor: Blind | null,
): Blind {
  return owner.cipher.blind('source', session, sourceId, apartFor);
}

/** Identifies one agent's side of one conversation. */
export function senderLabel(cipher: Cipher, agent: string, session: Blind | null): Blind {
  return cipher.blind('sender', agent, session);
}

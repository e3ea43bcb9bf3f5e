import type { MemoryFilter } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import { canonicalJson, mapObject, type JsonObject } from '../domain/json.js';
import { distinct } from '../domain/lists.js';
import { PUBLISHED, type Reader, type RecordFilter } from '../domain/records.js';
import { fromIso, type Instant } from '../domain/time.js';
import { foldWord } from '../language/words.js';
import type { RecordQuery } from '../stores/ledger/port.js';
import type { Cipher } from './keys/cipher.js';
import type { OpenSpace } from './spaces.js';

/** What a filter can ask for. */
export interface Traits {
  session: Blind | null;
  agent?: string | undefined;
  kind?: string | undefined;
  title?: string | undefined;
  tags?: readonly string[] | undefined;
  metadata?: JsonObject | undefined;
}

/** Tokens are restored first, so that a filter matches whether it names a value or the value's token. */
export function labelsOf({ cipher, values }: Pick<OpenSpace, 'cipher' | 'values'>, traits: Traits): Blind[] {
  const { session, agent, kind, title, tags = [], metadata = {} } = traits;
  const restore = (text: string): string => values.restore(text);
  // A masked number comes back as a string, so numbers are compared as text.
  const pairs = Object.entries(
    mapObject(metadata, { key: restore, value: (value) => restore(String(value)) }),
  );
  return distinct([
    ...(session === null ? [] : [session]),
    ...(agent === undefined ? [] : [agentLabel(cipher, agent)]),
    ...(kind === undefined ? [] : [cipher.blind('kind', kind)]),
    ...(title === undefined ? [] : [cipher.blind('title', foldWord(restore(title)).trim())]),
    ...tags.map((tag) => cipher.blind('tag', restore(tag))),
    ...pairs.map(([key, value]) => cipher.blind('metadata', key, canonicalJson(value))),
  ]);
}

export function agentLabel(cipher: Cipher, agent: string): Blind {
  return cipher.blind('agent', agent);
}

/** `space` is a team's `about` the user, when a credential that is bound to one reads it. */
export function readerOf(
  space: OpenSpace,
  { agent, user }: Pick<Caller, 'agent' | 'user'>,
  now: Instant,
): Reader {
  const owners = space.team !== null && user !== null ? [space.id, space.owner.id] : undefined;
  return { agent: agentLabel(space.cipher, agent), now, owners };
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
    labels: labelsOf(space, { ...filter, session }),
    after: fromIso(filter.after),
    before: fromIso(filter.before),
  };
}

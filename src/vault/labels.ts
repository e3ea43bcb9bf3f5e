import type { MemoryFilter } from '../contract/memories.js';
import type { Blind } from '../domain/brands.js';
import { canonicalJson, mapObject, type JsonObject } from '../domain/json.js';
import { distinct } from '../domain/lists.js';
import type { Reader, RecordFilter } from '../domain/records.js';
import { fromIso, type Instant } from '../domain/time.js';
import type { Cipher } from './keys/cipher.js';
import type { OpenSpace } from './spaces.js';

/** What a filter can ask for. */
export interface Traits {
  session: Blind | null;
  agent?: string | undefined;
  kind?: string | undefined;
  tags?: readonly string[] | undefined;
  metadata?: JsonObject | undefined;
}

/** Tokens are restored first, so that a filter matches whether it names a value or the value's token. */
export function labelsOf({ cipher, values }: Pick<OpenSpace, 'cipher' | 'values'>, traits: Traits): Blind[] {
  const { session, agent, kind, tags = [], metadata = {} } = traits;
  const restore = (text: string): string => values.restore(text);
  // A masked number comes back as a string, so numbers are compared as text.
  const pairs = Object.entries(
    mapObject(metadata, { key: restore, value: (value) => restore(String(value)) }),
  );
  return distinct([
    ...(session === null ? [] : [session]),
    ...(agent === undefined ? [] : [agentLabel(cipher, agent)]),
    ...(kind === undefined ? [] : [cipher.blind('kind', kind)]),
    ...tags.map((tag) => cipher.blind('tag', restore(tag))),
    ...pairs.map(([key, value]) => cipher.blind('metadata', key, canonicalJson(value))),
  ]);
}

export function agentLabel(cipher: Cipher, agent: string): Blind {
  return cipher.blind('agent', agent);
}

export function readerOf(space: OpenSpace, agent: string, now: Instant): Reader {
  return { agent: agentLabel(space.cipher, agent), now };
}

/** `session` is the label of `filter.sessionId`. */
export function blindFilter(space: OpenSpace, filter: MemoryFilter, session: Blind | null): RecordFilter {
  return {
    labels: labelsOf(space, { ...filter, session }),
    after: fromIso(filter.after),
    before: fromIso(filter.before),
  };
}

import { randomUUID } from 'node:crypto';
import type { Skipped } from '../contract/messages.js';
import { LIMITS } from '../domain/limits.js';
import { soleReaderOf, statesFacts } from '../domain/records.js';
import { Extraction } from '../facts/extract.js';
import { Timelines } from '../facts/timelines.js';
import type { Instant } from '../platform/time.js';
import type { Draft } from '../records/write.js';
import type { Services } from '../services.js';
import type { Job } from '../stores/ledger/port/outbox.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { DraftMemory } from './draft-memory.js';
import type { RememberCall } from './read-request.js';

export interface DraftFacts extends Pick<Draft, 'put' | 'shown'> {
  /** The outbox jobs that ask the LLM for more facts from these messages. */
  queue: Job[];
  /** The messages whose facts are dropped, because the call exceeds `LIMITS.factsRead`. */
  skipped: Skipped;
}

/** Places the facts of the new messages on the timelines of the stored facts. */
export async function draftFacts(
  { llm }: Services,
  space: OpenSpace,
  fresh: readonly DraftMemory[],
  { readsFacts }: Pick<RememberCall, 'readsFacts'>,
  now: Instant,
): Promise<DraftFacts> {
  const stating = readsFacts ? fresh.filter(statesFacts) : [];
  const messages = withinLimit(stating);
  const first = messages[0]?.record;
  const timelines = new Timelines(space, now, first ? soleReaderOf(first) : null);
  const extraction = new Extraction(timelines, space, now);
  await extraction.placeAll(messages);
  const forLlm = llm ? messages.filter(({ record }) => record.retention !== 'transient') : [];
  return {
    put: [...timelines.changed.values()],
    shown: [...extraction.ids].flatMap((id) => timelines.changed.get(id) ?? []),
    queue: forLlm.map(({ record }) => ({
      id: randomUUID(),
      space: space.id,
      record: record.id,
      index: 'llm',
    })),
    skipped: stating.slice(messages.length).map(({ index }) => ({ message: index, type: 'facts' })),
  };
}

/** The leading messages whose claims together fit the limit for one call. */
function withinLimit(messages: readonly DraftMemory[]): readonly DraftMemory[] {
  let claims = 0;
  return messages.filter((message) => (claims += message.claims.length) <= LIMITS.factsRead);
}

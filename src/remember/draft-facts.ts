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
  /** The jobs by which the LLM reads the messages again. */
  queue: Job[];
  /** The messages whose facts are left out, because the call has stated too many. */
  skipped: Skipped;
}

/** The facts that new messages state, each in its place among the stored ones. */
export async function draftFacts(
  { llm }: Services,
  space: OpenSpace,
  fresh: readonly DraftMemory[],
  { readsFacts }: RememberCall,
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

/** The first messages, as many as together claim no more than one call may. */
function withinLimit(messages: readonly DraftMemory[]): readonly DraftMemory[] {
  let claims = 0;
  return messages.filter((message) => (claims += message.claims.length) <= LIMITS.factsRead);
}

import type { SpecialCategory } from '../../domain/categories.js';
import { LIMITS } from '../../domain/limits.js';
import {
  isMemory,
  PUBLISHED,
  RECORD_STATUSES,
  soleReaderOf,
  statesFacts,
  type HeadScores,
  type MemoryRecord,
  type Stored,
} from '../../domain/records.js';
import { chunks, groupBy, itemAt } from '../../platform/lists.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { applyHeads, type EncodedPassages } from '../../understanding/apply-heads.js';
import { passagesToRead, readCategories } from '../../understanding/read-categories.js';
import { openMemory } from '../../vault/bodies.js';
import { composeMasked } from '../../vault/passages.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { LOOK_BACK, turnBefore } from '../claims/previous-turns.js';
import { readByHead } from '../claims/read-claims.js';
import type { MessageWithClaims } from '../extract.js';

/** A stored message, as today's heads read it. */
export interface RereadMessage extends MessageWithClaims {
  disowned: string[];
  scores: HeadScores | undefined;
  categories: SpecialCategory[];
  record: Stored<MemoryRecord>;
}

const BATCH = 100;

export async function recordsOf(
  space: OpenSpace,
  kinds: readonly ('message' | 'note' | 'fact')[],
  now: Instant,
): Promise<Stored[]> {
  const statuses = kinds.includes('fact') ? RECORD_STATUSES : PUBLISHED;
  const records = [];
  for await (const page of space.records.pages({
    kinds,
    statuses,
    liveAt: now,
    labels: [],
    limit: LIMITS.pageSize,
  }))
    records.push(...page);
  return records;
}

export async function readMessages(services: Services, space: OpenSpace): Promise<RereadMessage[]> {
  const records = (await recordsOf(space, ['message', 'note'], services.clock())).filter(isMemory);
  // A message of format version 1 does not record whether its writer could write facts, so its agent's API
  // keys decide.
  const keys = await services.stores.ledger.apiKeys.list(space.tenant);
  const withoutRight = new Set(
    keys.filter(({ layers }) => !layers.includes('facts')).map(({ agent }) => agent),
  );
  const turns = records.map((record): Pick<RereadMessage, 'record' | 'body'> => {
    const body = openMemory(space, record);
    return {
      record,
      body: !body.reading && withoutRight.has(body.agent) ? { ...body, statesNoFacts: true } : body,
    };
  });
  const messages = [...groupBy(turns, ({ record }) => record.session).values()].flatMap((session) =>
    session.map((message, i) => {
      const earlier = turnBefore(message, session.slice(Math.max(0, i - LOOK_BACK), i));
      const last = session[i - 1];
      // A private question must not show in a fact that others can read.
      const isAsked =
        last?.body.role === 'assistant' &&
        [null, soleReaderOf(message.record)].includes(soleReaderOf(last.record));
      const question = isAsked ? last.body.text : undefined;
      return { ...message, question, earlier: earlier?.body.text, previous: earlier?.record.id };
    }),
  );

  const read: RereadMessage[] = [];
  for (const batch of chunks(messages, BATCH)) {
    const encoded: EncodedPassages = new Map();
    const utterances = batch.map((message) => ({
      text: statesFacts(message) ? message.body.text : composeMasked(''),
      at: message.record.at,
      question: message.question,
      earlier: message.earlier,
    }));
    const claimed = await readByHead(services, space, utterances);
    const unread = batch.filter(({ body }) => !body.reading);
    const revealed = await readCategories(services, space.policy, unread.map(passagesToRead), encoded);
    const scores = await applyHeads(services, unread, encoded);
    read.push(
      ...batch.map((message, i) => ({
        ...message,
        ...itemAt(claimed, i),
        scores: scores[unread.indexOf(message)],
        categories: revealed[unread.indexOf(message)] ?? [],
      })),
    );
  }
  return read;
}

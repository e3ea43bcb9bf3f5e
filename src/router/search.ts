import type { RecallReply } from '../contract/recall.js';
import { errorFields } from '../domain/log.js';
import type { Reader } from '../domain/records.js';
import type { Embedder } from '../models/embedder.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { RouterParts } from './parts.js';
import type { Question } from './question.js';

type Searched = RecallReply['route']['searched'][number];
type Degraded = RecallReply['degraded'][number];

/** One recall under way in one space: what it looks for, and the record of where it has looked and what failed it. */
export interface Search {
  space: OpenSpace;
  reader: Reader;
  question: Question;
  topK: number;
  /** The query's vector, which is made once for all spaces. */
  embed(embedder: Embedder): Promise<Float32Array>;
  /** A user's query is not cached in a team's space, which their erasure would not clear. */
  mayCache: boolean;
  searched: Set<Searched>;
  degraded: Set<Degraded>;
}

/** Asks a store that may be down. A failure is named in `degraded`, and never passed off as "nothing known". */
export async function orDegraded<T>(
  { log }: RouterParts,
  search: Search,
  store: Degraded,
  ask: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await ask();
  } catch (error) {
    log.debug({ ...errorFields(error), store }, 'a recall went without a store');
    search.degraded.add(store);
    return undefined;
  }
}

import type { RecallReply } from '../../contract/recall.js';
import type { Reader, RecordFilter } from '../../domain/records.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { Degraded } from '../degraded.js';
import type { Query } from '../query.js';
import type { Question } from '../question.js';

type Searched = RecallReply['route']['searched'][number];

/** One recall's search of one space. `searched` and `degraded` are filled as the search goes. */
export interface Search {
  space: OpenSpace;
  reader: Reader;
  query: Query;
  /** The query, in the tokens of this space's vault. */
  question: Question;
  filter: RecordFilter;
  topK: number;
  minScore: number;
  /** How much text the context can take. Undefined when `topK` caps it. */
  characters: number | undefined;
  /** Resolves once the ledger has said which indexes are behind. No index may be searched before that. */
  lagNoted: Promise<void>;
  searched: Set<Searched>;
  degraded: Set<Degraded>;
}

import { distinct } from '../../domain/lists.js';
import type { FactRecord } from '../../domain/records.js';
import { MINUTE } from '../../domain/time.js';
import type { Document, KeywordIndex } from '../keyword-index.js';

/** How many of the user's next turns may still correct a statement. */
const NEXT_TURNS = 3;
/** The head's odds from which a turn counts as a correction. Little is asked of the very next one. */
const LIKELY_CHANGE = { next: 0.1, later: 0.4 };
/** Messages with no session follow each other if they are this close. */
const SAME_SITTING = 30 * MINUTE;
const MOST_MENTIONS = 2;

export interface AnsweringFact {
  record: FactRecord;
  /** Those of its value. */
  terms: readonly string[];
}

/**
 * What was last said on a fact's matter, though it may share no word with the query: a correction in the turns after
 * its last source ("sorry, I meant Lille"), the latest mentions of its value ("we have left Lyon"), and that source.
 */
export function lastWordsOn(
  index: KeywordIndex,
  { record, terms }: AnsweringFact,
  isEligible: (document: Document) => boolean,
): Document[] {
  const sources = record.sources.flatMap(({ id }) => index.get(id) ?? []);
  const last = sources.toSorted(byTime).at(-1);
  const isLater = (document: Document): boolean =>
    !document.removed &&
    !document.byAssistant &&
    isEligible(document) &&
    (last ? byTime(document, last) > 0 : document.at >= record.at);

  // Where no head has read the next turn, it is brought in any case.
  const corrections = (last ? turnsAfter(index, last).filter(isLater) : [])
    .slice(0, NEXT_TURNS)
    .filter(({ isRead, change }, turn) =>
      turn === 0 ? !isRead || change >= LIKELY_CHANGE.next : change >= LIKELY_CHANGE.later,
    );

  const [first = [], ...others] = terms.map((term) => new Set(index.postings(term)));
  const mentions = [...first].filter(
    (document) => isLater(document) && others.every((having) => having.has(document)),
  );
  return distinct([
    ...corrections,
    ...mentions.toSorted(byTime).slice(-MOST_MENTIONS),
    ...(last ? [last] : []),
  ]);
}

function turnsAfter(index: KeywordIndex, document: Document): Document[] {
  const turns: Document[] = [];
  const nextOf = (turn: Document): Document | undefined =>
    document.session === null ? index.writtenAfter(turn) : turn.next;
  for (let turn = nextOf(document); turn && turns.length < 2 * NEXT_TURNS; turn = nextOf(turn))
    turns.push(turn);
  return document.session === null
    ? turns.filter(({ session, at }) => session === null && at - document.at <= SAME_SITTING)
    : turns;
}

function byTime(a: Document, b: Document): number {
  return a.at - b.at || a.slot - b.slot;
}

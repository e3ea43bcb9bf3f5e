import type { FactRecord } from '../../domain/records.js';
import type { Document, KeywordIndex } from '../../indexing/keywords/keyword-index.js';
import { distinct } from '../../platform/lists.js';
import { MINUTE } from '../../platform/time.js';

/** How many of the user's next turns may still correct a statement. */
const NEXT_TURNS = 3;
/** A turn counts as a correction from these odds on. The very next turn always counts. */
const LIKELY_CHANGE = 0.4;
/** Messages with no session count as one conversation if they are this close in time. */
const SAME_SITTING = 30 * MINUTE;
const MOST_MENTIONS = 2;

export interface AnsweringFact {
  record: FactRecord;
  /** The terms of the fact's value. */
  terms: readonly string[];
}

/**
 * Later messages on a fact's subject, which may share no word with the query. They are corrections in the
 * turns after the fact's last source ("sorry, I meant Lille"), and the latest mentions of its value ("we have
 * left Lyon").
 */
export function laterStatements(
  index: KeywordIndex,
  { record, terms }: AnsweringFact,
  isEligible: (document: Document) => boolean,
): Document[] {
  const last = lastSourceOf(index, record);
  const isLater = (document: Document): boolean =>
    !document.removed &&
    !document.byAssistant &&
    isEligible(document) &&
    (last ? byTime(document, last) > 0 : document.at >= record.at);

  const corrections = (last ? turnsAfter(index, last).filter(isLater) : [])
    .slice(0, NEXT_TURNS)
    .filter(({ change }, turn) => turn === 0 || change >= LIKELY_CHANGE);

  const [first = [], ...others] = terms.map((term) => new Set(index.documentsWith(term)));
  const mentions = [...first].filter(
    (document) => isLater(document) && others.every((having) => having.has(document)),
  );
  return distinct([...corrections, ...mentions.toSorted(byTime).slice(-MOST_MENTIONS)]);
}

export function lastSourceOf(index: KeywordIndex, { sources }: FactRecord): Document | undefined {
  return sources
    .flatMap(({ id }) => index.get(id) ?? [])
    .toSorted(byTime)
    .at(-1);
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

import { statusOf } from '../../domain/facts.js';
import {
  isFact,
  isFor,
  isLive,
  isMemory,
  isVisible,
  matches,
  type FactRecord,
  type MemoryRecord,
  type Reader,
  type Stored,
} from '../../domain/records.js';
import { questionBefore, type Document } from '../../indexing/keywords/keyword-index.js';
import { distinct } from '../../platform/lists.js';
import { hasPassed } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { lastSourceOf, laterStatements, type AnsweringFact } from '../ranking/later-statements.js';
import { rank, type Ranked } from '../ranking/rank.js';
import { rerank } from '../ranking/rerank.js';
import { isWorthPacking, selectForContext, withoutMerged, withRestatementsLast } from '../ranking/select.js';
import { nearestTo } from './nearest.js';
import type { Search } from './search.js';

export interface HistoryHit extends Omit<Ranked, 'document'> {
  record: Stored<MemoryRecord>;
  /** The facts that came from this memory, and have since been superseded or retracted. */
  outdatedFacts: FactRecord[];
  /** The turn that this memory answers, if the memory is too short to be understood alone. */
  question: Stored<MemoryRecord> | undefined;
}

export interface HistoryResults {
  /** The best `topK`. */
  listed: HistoryHit[];
  /** The hits that the context is packed from, the most useful first. */
  packed: HistoryHit[];
  /** The highest closeness of any listed hit. Unlike a score, it can be compared between spaces. */
  nearest: number;
  /** Where a memory stood before `topK` and the budget cut the ranking. Undefined if it was no candidate. */
  placeOf: (id: string) => Place | undefined;
}

export interface Place {
  /** Undefined for a near-duplicate of a memory that ranked higher. */
  rank: number | undefined;
  score?: number;
  /** It would be packed if there were room. */
  isWorthPacking: boolean;
}

/** Later statements are looked up for only this many of the best facts. */
const FOLLOWED_FACTS = 2;

/** Finds candidates by vector and keyword search, ranks them, and checks the best against the ledger. */
export async function searchHistory(
  services: Services,
  search: Search,
  facts: readonly AnsweringFact[],
): Promise<HistoryResults> {
  const { space, question, query, filter, topK, minScore, characters } = search;
  const [closeness, index] = await Promise.all([
    nearestTo(services, search),
    services.keywords.of(space, { withPeriods: question.period !== undefined }),
  ]);
  const odds = await query.odds();
  search.searched.add('keyword');

  // The clock is read again, because records may have expired while the query was embedded.
  const reader = { ...search.reader, now: services.clock() };
  const isEligible = (document: Document): boolean =>
    !hasPassed(document.expiresAt, reader.now) &&
    (document.privateTo === null || document.privateTo === reader.agent) &&
    (reader.owners?.includes(document.owner) ?? true) &&
    matches(document, filter) &&
    !query.earlier.has(document.id);
  const followed = facts.slice(0, FOLLOWED_FACTS);
  const later = followed.flatMap((fact) => laterStatements(index, fact, isEligible));
  const sources = followed.flatMap(({ record }) => lastSourceOf(index, record) ?? []);

  const { ranker } = services;
  const ranked = rank({
    index,
    question,
    odds,
    closeness,
    required: [...later, ...sources],
    isEligible,
    now: reader.now,
    ranker,
  });
  const whole = laterFirst(await rerank(services, search, withoutMerged(ranked)), later, sources);
  const ordered = whole.filter(({ score }) => score >= minScore);

  const listed = withRestatementsLast(index, ordered, topK).slice(0, topK);
  const packed = characters === undefined ? listed : selectForContext(index, ordered, characters);
  const found = await checkHits(search, reader, distinct([...listed, ...packed]));
  const confirmed = (list: readonly Ranked[]): HistoryHit[] => list.flatMap((item) => found.get(item) ?? []);
  return {
    listed: confirmed(listed),
    packed: confirmed(packed),
    nearest: Math.max(0, ...listed.map(({ document }) => closeness.get(document.id) ?? 0)),
    placeOf(id) {
      const isWanted = ({ document }: Ranked): boolean => document.id === id;
      const order = withRestatementsLast(index, whole, topK);
      const item = order.find(isWanted);
      if (item)
        return { rank: order.indexOf(item) + 1, score: item.score, isWorthPacking: isWorthPacking(item) };
      return ranked.some(isWanted) ? { rank: undefined, isWorthPacking: false } : undefined;
    },
  };
}

/** Later statements may overrule a fact, so they lead. Next are the best other hit and the fact's source. */
function laterFirst(
  ranked: readonly Ranked[],
  later: readonly Document[],
  sources: readonly Document[],
): readonly Ranked[] {
  const [best] = ranked;
  if (!best || later.length + sources.length === 0) return ranked;
  const other = ranked.find(({ document }) => !sources.includes(document) && !later.includes(document));
  const first = distinct([...later, other?.document, ...sources]);
  const raised = first
    .flatMap((document) => ranked.find((item) => item.document === document) ?? [])
    .map((item): Ranked => ({
      document: item.document,
      score: best.score,
      logOdds: 0,
      signals() {
        const signals = item.signals();
        return { ...signals, neighbours: signals.neighbours + best.score - item.score };
      },
    }));
  return [...raised, ...ranked.filter(({ document }) => !first.includes(document))];
}

/** Loads the ranked records from the ledger, and drops any that this reader may not see. */
async function checkHits(
  { space, filter }: Search,
  reader: Reader,
  ranked: readonly Ranked[],
): Promise<Map<Ranked, HistoryHit>> {
  const ids = ranked.map(({ document }) => document.id);
  const questionIds = ranked.flatMap(({ document }) => questionBefore(document)?.id ?? []);
  const [stored, derived] = await Promise.all([
    space.records.get(distinct([...ids, ...questionIds])),
    space.records.derivedFrom(ids),
  ]);
  const records = new Map(
    stored
      .filter(isMemory)
      .filter((record) => isVisible(record, reader) && matches(record, filter))
      .map((record) => [record.id, record]),
  );
  const outdated = derived
    .filter(isFact)
    .filter(
      (fact) =>
        isLive(fact, reader.now) &&
        isFor(fact, reader) &&
        ['superseded', 'retracted'].includes(statusOf(fact, reader.now)),
    );

  const found = ranked.flatMap((item): [Ranked, HistoryHit][] => {
    const { document, ...ranking } = item;
    const record = records.get(document.id);
    const outdatedFacts = outdated.filter(({ sources }) => sources.some(({ id }) => id === document.id));
    const question = records.get(questionBefore(document)?.id ?? '');
    return record ? [[item, { ...ranking, record, outdatedFacts, question }]] : [];
  });
  return new Map(found);
}

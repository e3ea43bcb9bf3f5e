import type { Fact } from '../contract/facts.js';
import type { RecallReply, RecallRequest } from '../contract/recall.js';
import { isFact, type MemoryRecord, type Stored } from '../domain/records.js';
import { onlyRestates } from '../facts/restates.js';
import { termsOf } from '../language/terms.js';
import { itemAt } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Instant } from '../platform/time.js';
import { presentFacts } from '../records/kinds/fact.js';
import { presentMemory } from '../records/kinds/memory.js';
import { openFact, openMemory } from '../vault/bodies.js';
import { passagesOf } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Gathered } from './check.js';
import { packContext, sayingOf, type MemoryLine } from './context/pack.js';
import type { SearchResults, FoundFact, FoundMemory } from './search/search-spaces.js';

interface CheckedRecall extends Gathered {
  own: OpenSpace | null;
  /** The ids that passed the check against the ledger. */
  shown: ReadonlySet<string>;
}

export interface Presented extends Omit<RecallReply, 'traceId' | 'route' | 'explain' | 'whyNot'> {
  /** Whether a memory was left out of the context because another line says the same, or overrules it. */
  isRedundant: (id: string) => boolean;
}

/** Opens what a recall gathered, as lists and as a context. */
export async function presentRecall(
  { own, found, profile, window, shown }: CheckedRecall,
  request: RecallRequest & { reveal: boolean },
  now: Instant,
): Promise<Presented> {
  const { reveal } = request;
  const isShown = ({ record }: { record: Stored }): boolean => shown.has(record.id);
  const factsOf = (facts: readonly FoundFact[]): Promise<RecallReply['facts']> =>
    Promise.all(
      facts.filter(isShown).map(async ({ space, record }) => ({
        ...itemAt(await presentFacts({ ...space, reveal, now }, [record]), 0),
        revision: record.version,
      })),
    );
  const opened = new Map<string, MemoryLine>();
  function lineOf(space: OpenSpace, record: Stored<MemoryRecord>): MemoryLine {
    const turn = opened.get(record.id) ?? {
      memory: presentMemory({ ...space, reveal, now }, record),
      order: record.seq,
    };
    opened.set(record.id, turn);
    return turn;
  }

  const facts = await factsOf(found.packed.facts);
  const isRestated = ({ space, record }: FoundMemory): boolean =>
    onlyRestates(
      lineOf(space, record).memory.text,
      facts.flatMap(({ value, sources }) =>
        sources.some(({ memoryId }) => memoryId === record.id) ? [value] : [],
      ),
    );
  const session = window?.messages.filter(({ id }) => shown.has(id)) ?? [];
  const sessionSummary =
    (window?.summary && shown.has(window.summary.id) && window.summary.text) || undefined;
  const degraded = [...found.degraded];
  const standing: (Fact | MemoryLine)[] = [];
  for (const record of profile.filter(({ id }) => shown.has(id))) {
    if (!own) break;
    if (isFact(record)) standing.push(...(await factsOf([{ space: own, record }])));
    else standing.push({ ...lineOf(own, record), terms: () => standingTermsOf(own, record) });
  }
  const isWanted = await mapWithPauses(
    found.packed.memories,
    (item) => isShown(item) && !isReplaced(item, found) && !isRestated(item),
  );
  const history = found.packed.memories
    .filter((_, i) => isWanted[i])
    .map(({ space, record, question, outdatedFacts }) => ({
      ...lineOf(space, record),
      outdated: outdatedFacts.length > 0,
      question: question && shown.has(question.id) ? lineOf(space, question) : undefined,
    }));

  const { context, used } = await packContext(
    { profile: standing, facts, history, session, sessionSummary, degraded, terms: found.terms },
    request,
  );

  return {
    facts: facts.slice(0, found.facts.filter(isShown).length),
    memories: found.memories.filter(isShown).map((item) => ({
      ...lineOf(item.space, item.record).memory,
      score: item.score,
      outdated: item.outdatedFacts.length > 0,
      revision: item.record.version,
      ...(request.explain && { explain: item.signals() }),
    })),
    session,
    sessionSummary,
    degraded,
    context,
    used,
    isRedundant(id) {
      const line = history.find(({ memory }) => memory.id === id);
      if (!line) return shown.has(id) && found.packed.memories.some(({ record }) => record.id === id);
      return history.some((other) => used.includes(other.memory.id) && sayingOf(other) === sayingOf(line));
    },
  };
}

/**
 * Whether a fact in the context has replaced this message's fact. The message would then only mislead, unless
 * the query is about another of its sentences.
 */
function isReplaced(
  { space, record, outdatedFacts }: FoundMemory,
  { packed, terms }: SearchResults,
): boolean {
  const values = outdatedFacts
    .filter(({ id, edge: { subject, predicate } }) =>
      packed.facts.some(
        ({ record: { id: other, edge } }) =>
          other !== id && edge.subject === subject && edge.predicate === predicate,
      ),
    )
    .flatMap((fact) => termsOf(openFact(space, fact).body.value));
  if (values.length === 0) return false;
  const sentences = openMemory(space, record)
    .text.split(/[.!?]\s/)
    .map((sentence) => termsOf(sentence));
  return !sentences.some(
    (own) => own.some((term) => terms.includes(term)) && !own.some((term) => values.includes(term)),
  );
}

/** The terms of the sentence that put a message in the profile, so that an excerpt keeps that sentence. */
function standingTermsOf(space: OpenSpace, record: MemoryRecord): string[] {
  const { text, reading } = openMemory(space, record);
  return termsOf(passagesOf(text, record.vectorIds.length)[reading?.standing?.passage ?? 0] ?? '');
}

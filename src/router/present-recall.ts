import type { RecallReply, RecallRequest } from '../contract/recall.js';
import { itemAt } from '../domain/lists.js';
import type { MemoryRecord, Stored } from '../domain/records.js';
import type { Instant } from '../domain/time.js';
import { presentFacts, presentMemory } from '../memory/present.js';
import type { Window } from '../memory/sessions/window.js';
import type { OpenSpace } from '../vault/spaces.js';
import { packContext, type Turn } from './context/pack.js';
import type { Findings, FoundFact, FoundMemory } from './find.js';
import type { Profile } from './profile.js';

interface Gathered {
  own: OpenSpace | null;
  found: Findings;
  profile: Profile;
  window: Window | null;
  /** The ids of all that may still be returned. */
  shown: ReadonlySet<string>;
}

/** A message that is no more than this many characters longer than a fact's value says only what the fact does. */
const FACT_FRAME = 20;

/** Opens what a recall gathered, as lists and as a context. */
export async function presentRecall(
  { own, found, profile, window, shown }: Gathered,
  request: RecallRequest & { reveal: boolean },
  now: Instant,
): Promise<Omit<RecallReply, 'traceId' | 'route' | 'explain'>> {
  const { reveal } = request;
  const isShown = ({ record }: { record: Stored }): boolean => shown.has(record.id);
  const factsOf = (facts: readonly FoundFact[]): Promise<RecallReply['facts']> =>
    Promise.all(
      facts.filter(isShown).map(async ({ space, record }) => ({
        ...itemAt(await presentFacts({ ...space, reveal, now }, [record]), 0),
        revision: record.version,
      })),
    );
  const opened = new Map<string, Turn>();
  function turnOf(space: OpenSpace, record: Stored<MemoryRecord>): Turn {
    const turn = opened.get(record.id) ?? {
      memory: presentMemory({ ...space, reveal, now }, record),
      order: record.seq,
    };
    opened.set(record.id, turn);
    return turn;
  }

  const facts = await factsOf(found.packed.facts);
  // Beside the current fact, the message that it has replaced could only mislead.
  const isReplaced = ({ outdatedFacts }: FoundMemory): boolean =>
    outdatedFacts.some(({ id, edge }) =>
      found.packed.facts.some(({ record }) => record.id !== id && record.edge.predicate === edge.predicate),
    );
  const isRestated = ({ space, record }: FoundMemory): boolean =>
    facts.some(
      ({ value, sources }) =>
        sources.some(({ memoryId }) => memoryId === record.id) &&
        turnOf(space, record).memory.text.length <= value.length + FACT_FRAME,
    );
  const session = window?.messages.filter(({ id }) => shown.has(id)) ?? [];
  const sessionSummary =
    (window?.summary && shown.has(window.summary.id) && window.summary.text) || undefined;
  const degraded = [...found.degraded];
  const standing = own
    ? {
        facts: await factsOf(profile.facts.map((record) => ({ space: own, record }))),
        messages: profile.messages.filter(({ id }) => shown.has(id)).map((record) => turnOf(own, record)),
      }
    : undefined;
  const history = found.packed.memories
    .filter((item) => isShown(item) && !isReplaced(item) && !isRestated(item))
    .map(({ space, record, question, outdatedFacts }) => ({
      ...turnOf(space, record),
      outdated: outdatedFacts.length > 0,
      question: question && shown.has(question.id) ? turnOf(space, question) : undefined,
    }));

  return {
    facts: facts.slice(0, found.facts.filter(isShown).length),
    memories: found.memories.filter(isShown).map((item) => ({
      ...turnOf(item.space, item.record).memory,
      score: item.score,
      outdated: item.outdatedFacts.length > 0,
      revision: item.record.version,
      ...(request.explain && { explain: item.signals() }),
    })),
    session,
    sessionSummary,
    degraded,
    ...packContext(
      { profile: standing, facts, history, session, sessionSummary, degraded, terms: found.terms },
      request,
    ),
  };
}

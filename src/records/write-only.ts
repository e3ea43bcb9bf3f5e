/** Replies to a write-only credential keep their usual shape, but show no text that was stored earlier. */
import { mayRead } from '../auth/permissions.js';
import type { Consolidation } from '../contract/consolidation.js';
import type { Fact } from '../contract/facts.js';
import type { Memory } from '../contract/memories.js';
import type { Task } from '../contract/tasks.js';
import type { Caller } from '../domain/access.js';
import { idsOf } from '../platform/lists.js';

/**
 * Keeps the texts and values, which the caller sent. Clears what may come from earlier writes: a repeated
 * message's name, tags and metadata, and a fact's subject and predicate. `made` has the ids of this request's
 * new records.
 */
export function rememberedFor(
  caller: Caller,
  { memories, facts }: { memories: Memory[]; facts: Fact[] },
  made: readonly string[],
): { memories: Memory[]; facts: Fact[] } {
  if (mayRead(caller)) return { memories, facts };
  const [sent, isNew] = [new Set(idsOf(memories)), new Set(made)];
  return {
    memories: memories.map((memory) =>
      isNew.has(memory.id) ? memory : { ...memory, name: null, tags: [], metadata: {}, document: undefined },
    ),
    facts: facts.map((fact) => ({
      ...withoutAdditions(fact, sent),
      subject: '',
      predicate: '',
      categories: [],
    })),
  };
}

/** For facts that the caller stated in full. */
export function statedFor(caller: Caller, facts: Fact[]): Fact[] {
  return mayRead(caller) ? facts : facts.map((fact) => withoutAdditions(fact, new Set()));
}

/** For a fact that the caller named by its id alone. */
export function factFor(caller: Caller, fact: Fact): Fact {
  return mayRead(caller)
    ? fact
    : { ...withoutAdditions(fact, new Set()), subject: '', predicate: '', value: '' };
}

/** `effect` is the key of the effect that the request is about. */
export function taskFor(caller: Caller, task: Task, effect?: string): Task {
  if (mayRead(caller)) return task;
  return {
    ...task,
    goal: '',
    sessionId: null,
    currentStep: null,
    completedSteps: [],
    state: {},
    approval: task.approval && { ...task.approval, description: '' },
    effects: task.effects
      .filter(({ key }) => key === effect)
      .map((own) => ({ ...own, step: null, result: null })),
  };
}

/** Insights are left out, because they quote their sources. */
export function consolidationFor(caller: Caller, done: Consolidation): Consolidation {
  return mayRead(caller) ? done : { ...done, insights: [] };
}

/** For the summary of a session that the caller has ended. */
export function summaryFor(caller: Caller, summary: string | undefined): string | null {
  return (mayRead(caller) && summary) || null;
}

function withoutAdditions({ retraction, resolution, ...fact }: Fact, sent: ReadonlySet<string>): Fact {
  return {
    ...fact,
    sources: fact.sources.map((source) =>
      sent.has(source.memoryId) ? source : { ...source, sourceId: null },
    ),
    retraction: retraction && { ...retraction, reason: '' },
    ...(resolution && { resolution: { ...resolution, reason: null } }),
  };
}

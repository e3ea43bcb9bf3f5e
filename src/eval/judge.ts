import { estimateTokens } from '../language/token-count.js';
import { idsOf } from '../platform/lists.js';
import type { Question } from './data-set.js';
import type { Loaded } from './load.js';
import { evidenceRecall, containsWords, sourceIdsOf } from './measures.js';
import type { Retrieved } from './systems.js';

/** How questions are asked, and how much of the reply is read. */
export interface Setting {
  topK?: number | undefined;
  maxTokens?: number | undefined;
  reveal?: boolean | undefined;
  /** A needed string counts only within so many characters of the context. */
  characters?: number | undefined;
}

interface Asking {
  userId: string;
  language: string | undefined;
  question: Question;
  transcriptTokens: number;
  ms: number;
}

/** How one question went. A measure is absent if the question lacks the field that it needs. */
export interface Outcome extends Asking {
  /** Masked, as an agent gets it, unless the setting reveals. */
  context: string;
  tokens: number;
  /** How many returned memories were another user's. */
  leaks: number;
  /** The share of the evidence among the first `topK` source ids, and among those of the context. */
  evidenceListed?: number;
  evidenceInContext?: number;
  hasAnswer?: boolean;
  hasStale?: boolean;
  verdict?: { right: boolean; stale: boolean; starved: boolean };
  /** For a question that needs nothing: no memory came back. */
  silent?: boolean;
}

export async function judge(
  { store, origins }: Loaded,
  asking: Asking,
  { topK = Infinity, reveal, characters }: Setting,
  reply: Retrieved,
): Promise<Outcome> {
  const { userId, question } = asking;
  const { evidence, need, answer, stale } = question;
  const { context, memories, facts } = reply;
  const returned = [...idsOf(memories), ...facts.flatMap(sourcesOf)];
  const outcome: Outcome = {
    ...asking,
    context,
    tokens: estimateTokens(context),
    leaks: returned.filter((id) => origins.get(id)?.userId !== userId).length,
  };

  if (evidence.length > 0) {
    const packed = memoriesInContext(reply).flatMap((id) => origins.get(id)?.sourceId ?? []);
    outcome.evidenceListed = evidenceRecall(evidence, sourceIdsOf(reply, topK));
    outcome.evidenceInContext = evidenceRecall(evidence, packed);
  }
  if (need?.length === 0) outcome.silent = memories.length === 0;
  if (answer === undefined && stale.length === 0 && !need?.length) return outcome;

  const restore = async (text: string): Promise<string> =>
    reveal || text === '' ? text : store.unmask(userId, text);
  const restored = await restore(context);
  if (answer !== undefined) outcome.hasAnswer = containsWords(restored, answer);
  if (stale.length > 0) outcome.hasStale = stale.some((value) => containsWords(restored, value));
  if (!need?.length) return outcome;

  const right = need.every((value) => includes(restored.slice(0, characters), value));
  const current = facts.filter(({ status }) => status === 'current').map(({ value }) => value);
  const told = right || stale.length === 0 ? '' : `${restored}\n${await restore(current.join('\n'))}`;
  outcome.verdict = {
    right,
    stale: stale.some((value) => includes(told, value)),
    starved: reply.route?.intent === 'none',
  };
  return outcome;
}

/** A fact stands for the messages that it was read from. */
function memoriesInContext({ memories, facts, used = idsOf([...memories, ...facts]) }: Retrieved): string[] {
  return [...used, ...facts.filter(({ id }) => used.includes(id)).flatMap(sourcesOf)];
}

function sourcesOf({ sources }: Retrieved['facts'][number]): string[] {
  return sources.map(({ memoryId }) => memoryId);
}

function includes(text: string, value: string): boolean {
  return text.normalize().toLowerCase().includes(value.normalize().toLowerCase());
}

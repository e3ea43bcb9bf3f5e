import { SetupError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { chunks } from '../domain/lists.js';
import { estimateTokens } from '../language/token-count.js';
import type { Dialogue, Question, Turn } from './data-set.js';
import { evidenceRecall, holds, mean, percentile, sourceIdsOf } from './measures.js';
import type { Store, System } from './systems.js';

/** Dialogues that have been stored. */
export interface Loaded {
  dialogues: readonly Dialogue[];
  store: Store;
  /** Whose each stored memory is. */
  owners: ReadonlyMap<string, string>;
}

/** Shares run from 0 to 1, and are NaN where no question gives the means to measure them. */
export interface Scores {
  evidenceRecall: number;
  /** The share of questions whose context holds the answer, and whose context holds a value that it has replaced. */
  current: number;
  stale: number;
  /** How many returned memories were another user's. */
  leaks: number;
  /** The context's tokens as a share of the whole transcript's. */
  contextShare: number;
  medianMs: number;
  p99Ms: number;
}

export interface Asked {
  userId: string;
  question: Question;
  /** Masked, as an agent gets it. */
  context: string;
}

export async function load(store: Store, dialogues: readonly Dialogue[]): Promise<Loaded> {
  const owners = new Map<string, string>();
  for (const { userId, turns } of dialogues) {
    for (const batch of sessionRuns(turns).flatMap((run) => chunks(run, LIMITS.messages))) {
      const messages = batch.map(({ sessionId: _sessionId, ...message }) => message);
      const { memories, pending } = await store.remember({
        userId,
        sessionId: batch[0]?.sessionId,
        messages,
      });
      if (pending.length > 0)
        throw new SetupError(
          `The ${pending.join(' and ')} index did not take a write, so the figures would mislead.`,
        );
      for (const { id } of memories) owners.set(id, userId);
    }
  }
  return { dialogues, store, owners };
}

/** Keeps the turns in their order, also where sessions interleave. */
function sessionRuns(turns: readonly Turn[]): Turn[][] {
  const runs: Turn[][] = [];
  for (const turn of turns) {
    const last = runs.at(-1);
    if (last?.[0]?.sessionId === turn.sessionId) last.push(turn);
    else runs.push([turn]);
  }
  return runs;
}

/** Asks every question, as of the dialogue's last turn. */
export async function evaluate(
  { dialogues, store, owners }: Loaded,
  system: System,
  topK: number,
): Promise<{ scores: Scores; asked: Asked[] }> {
  const samples = {
    recall: [] as number[],
    current: [] as number[],
    stale: [] as number[],
    share: [] as number[],
    ms: [] as number[],
  };
  const asked: Asked[] = [];
  let leaks = 0;

  for (const { userId, turns, questions } of dialogues) {
    const transcriptTokens = estimateTokens(
      turns.map(({ name, role, content }) => `${name ?? role}: ${content}`).join('\n'),
    );
    for (const question of questions) {
      const { query, evidence, answer, stale } = question;
      const start = performance.now();
      const reply = await system({ userId, query, topK, now: turns.at(-1)?.at });
      samples.ms.push(performance.now() - start);
      if (reply.degraded.length > 0)
        throw new SetupError(
          `A recall went without the ${reply.degraded.join(' and ')} store, so the figures would mislead.`,
        );

      const returned = [
        ...reply.memories.map(({ id }) => id),
        ...reply.facts.flatMap(({ sources }) => sources.map(({ memoryId }) => memoryId)),
      ];
      leaks += returned.filter((id) => owners.get(id) !== userId).length;
      samples.share.push(estimateTokens(reply.context) / transcriptTokens);
      if (evidence.length > 0) samples.recall.push(evidenceRecall(evidence, sourceIdsOf(reply, topK)));
      asked.push({ userId, question, context: reply.context });
      if (answer === undefined && stale.length === 0) continue;

      const restored = await store.unmask(userId, reply.context);
      if (answer !== undefined) samples.current.push(Number(holds(restored, answer)));
      if (stale.length > 0) samples.stale.push(Number(stale.some((value) => holds(restored, value))));
    }
  }

  const scores = {
    evidenceRecall: mean(samples.recall),
    current: mean(samples.current),
    stale: mean(samples.stale),
    leaks,
    contextShare: mean(samples.share),
    medianMs: percentile(samples.ms, 0.5),
    p99Ms: percentile(samples.ms, 0.99),
  };
  return { scores, asked };
}

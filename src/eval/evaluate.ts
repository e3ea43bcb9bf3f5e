import { randomUUID } from 'node:crypto';
import { estimateTokens } from '../language/token-count.js';
import { SetupError } from '../platform/errors.js';
import { itemAt } from '../platform/lists.js';
import type { Dialogue } from './data-set.js';
import { judge, type Outcome, type Setting } from './judge.js';
import { storeTurns, type Loaded } from './load.js';
import { scoresOf, type Scores } from './scores.js';
import type { System } from './systems.js';

export { load } from './load.js';

export interface Trial {
  system: System;
  setting: Setting;
}

export async function evaluate(
  loaded: Loaded,
  system: System,
  topK: number,
): Promise<{ scores: Scores; asked: Outcome[] }> {
  const asked = itemAt(await askAll(loaded, [{ system, setting: { topK } }]), 0);
  return { scores: scoresOf(asked), asked };
}

/**
 * Asks every question in every trial, and gives each trial's outcomes. A question's `after` messages stay in the store,
 * so those questions go last, and all trials answer one question before the next is asked.
 */
export async function askAll(loaded: Loaded, trials: readonly Trial[]): Promise<Outcome[][]> {
  const outcomes = trials.map((): Outcome[] => []);
  for (const dialogue of loaded.dialogues) {
    const { userId, language, turns } = dialogue;
    const transcriptTokens = tokensIn(dialogue);
    const questions = dialogue.questions.toSorted(
      (a, b) => Number(a.after.length > 0) - Number(b.after.length > 0),
    );
    for (const question of questions) {
      const { query, need, after, now = turns.at(-1)?.at } = question;
      const sessionId = randomUUID();
      const lead = after.map((said) => ({ ...said, at: said.at ?? now, sessionId }));
      await storeTurns(loaded, userId, lead);
      const request = { userId, query, now, ...((need || lead.length > 0) && { sessionId }) };

      for (const [i, { system, setting }] of trials.entries()) {
        const { topK, maxTokens, reveal } = setting;
        const start = performance.now();
        const reply = await system({ ...request, topK, maxTokens, reveal });
        const ms = performance.now() - start;
        if (reply.degraded.length > 0)
          throw new SetupError(
            `A recall went without the ${reply.degraded.join(' and ')} store, so the figures would mislead.`,
          );
        const asking = { userId, language, question, transcriptTokens, ms };
        itemAt(outcomes, i).push(await judge(loaded, asking, setting, reply));
      }
    }
  }
  return outcomes;
}

function tokensIn({ turns }: Dialogue): number {
  return estimateTokens(turns.map(({ name, role, content }) => `${name ?? role}: ${content}`).join('\n'));
}

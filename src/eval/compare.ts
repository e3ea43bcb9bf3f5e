import { extractWithLlm } from '../facts/llm-facts.js';
import { itemAt } from '../platform/lists.js';
import type { Services } from '../services.js';
import { scoreAnswers, type AnswerScores } from './answers.js';
import { lastMessages, plainSearches } from './baselines.js';
import type { Dialogue } from './data-set.js';
import { askAll } from './evaluate.js';
import { load } from './load.js';
import { scoresOf, type Scores } from './scores.js';
import { SWEEP, sweepRow, type SweepRow } from './sweep.js';
import { routerSystem, storeIn } from './systems.js';

export interface CompareOptions {
  topK: number;
  maxTokens: number;
  window: number;
  sweep: boolean;
}

export interface Comparison {
  systems: Record<string, Scores>;
  /** Empty without an LLM. */
  answers: Record<string, AnswerScores>;
  sweep: SweepRow[];
}

/** Stores the dialogues, and scores recall beside the baselines and at other settings. */
export async function compare(
  services: Services,
  dialogues: readonly Dialogue[],
  { topK, maxTokens, window, sweep }: CompareOptions,
): Promise<Comparison> {
  const loaded = await load(storeIn(services), dialogues);
  await extractWithLlm(services);

  const memveil = routerSystem(services, 'auto');
  const systems = Object.entries({
    memveil,
    [`last ${window} messages`]: lastMessages(services, window),
    ...plainSearches(services),
  });
  const settings = sweep ? SWEEP : [];
  const outcomes = await askAll(loaded, [
    ...systems.map(([, system]) => ({ system, setting: { topK, maxTokens } })),
    ...settings.map((setting) => ({ system: memveil, setting })),
  ]);

  const answers: Comparison['answers'] = {};
  if (services.llm) {
    const asked = itemAt(outcomes, 0);
    const unaided = asked.map((outcome) => ({ ...outcome, context: '' }));
    answers['with memory'] = await scoreAnswers(services, services.llm, asked);
    answers['without memory'] = await scoreAnswers(services, services.llm, unaided);
  }
  return {
    systems: Object.fromEntries(systems.map(([name], i) => [name, scoresOf(itemAt(outcomes, i))])),
    answers,
    sweep: settings.map((setting, i) => sweepRow(setting, itemAt(outcomes, systems.length + i))),
  };
}

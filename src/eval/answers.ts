import { DEFAULT_TENANT } from '../domain/access.js';
import type { Llm } from '../models/llm.js';
import type { Services } from '../services.js';
import { composeMasked } from '../vault/passages.js';
import { maskQuery } from '../vault/tokens/masking.js';
import type { Outcome } from './judge.js';
import { containsWords, mean, overlap } from './measures.js';
import { storeIn } from './systems.js';

export interface AnswerScores {
  /** The share of replies that contain most of the expected answer's words, and no stale value. */
  accuracy: number;
  /** The mean share of a reply's words that appear in its context or its question. Replies of "unknown" are left out. */
  groundedness: number;
}

const INSTRUCTION =
  'Answer the question in a few words, from the notes before it if there are any. If you do not know, say "unknown".';
const MOST_OF = 0.6;

/** Has an LLM answer each question that has an expected answer. It sees masked text only. */
export async function scoreAnswers(
  services: Services,
  llm: Llm,
  asked: readonly Outcome[],
): Promise<AnswerScores> {
  const right: number[] = [];
  const grounded: number[] = [];
  for (const { userId, question, context } of asked) {
    const space = await services.spaces.find(await services.tenants.user(DEFAULT_TENANT, userId));
    if (question.answer === undefined || !space) continue;
    const { text: query } = await maskQuery(question.query, { ...space, tagger: services.tagger });
    const input = composeMasked(`${context}\n\nQuestion: ${query}`.trim());
    const reply = await llm.complete({ instruction: INSTRUCTION, input });

    const restored = await storeIn(services).unmask(userId, reply);
    const isRight = containsWords(restored, question.answer) || overlap(question.answer, restored) >= MOST_OF;
    right.push(Number(isRight && !question.stale.some((value) => containsWords(restored, value))));
    if (!containsWords(reply, 'unknown')) grounded.push(overlap(reply, input) || 0);
  }
  return { accuracy: mean(right), groundedness: mean(grounded) };
}

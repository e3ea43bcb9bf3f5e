import type { Dialogue } from '../../src/eval/data-set.js';
import { readDialogues } from '../../src/eval/read.js';

/** Only the evidence is scored: LoCoMo's answers are not quotations. */
export function readLocomo(path: string): Dialogue[] {
  return readDialogues(path).map((dialogue) => ({
    ...dialogue,
    questions: dialogue.questions.map((question) => ({ ...question, answer: undefined })),
  }));
}

/** One user with so many memories. The conversations are used over again, in new sessions, until there are enough. */
export function userWith(size: number, dialogues: readonly Dialogue[]): Dialogue {
  const turns = dialogues.flatMap(({ userId, turns: own }) =>
    own.map((turn) => ({ ...turn, sessionId: `${userId}/${turn.sessionId}` })),
  );
  const rounds = Array.from({ length: Math.ceil(size / turns.length) }, (_, round) =>
    turns.map((turn) => ({ ...turn, sessionId: `${round}/${turn.sessionId}` })),
  );
  return { userId: `user-with-${size}`, turns: rounds.flat().slice(0, size), questions: [] };
}

export function distinctQueries(dialogues: readonly Dialogue[]): string[] {
  return [...new Set(dialogues.flatMap(({ questions }) => questions.map(({ query }) => query)))];
}

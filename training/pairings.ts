import type { AnswerTrait } from '../src/models/heads.js';
import { distinct } from '../src/platform/lists.js';
import type { TrainingDialogue } from './examples.js';
import type { Pairing } from './fit-adapter.js';

/** About one passage. */
const LONGEST_READ = 600;

/** Each question that stands alone, with its dialogue's messages and what its answer is like. */
export async function pairingsIn(
  dialogues: readonly TrainingDialogue[],
  encode: (texts: readonly string[]) => Promise<Float32Array[]>,
): Promise<(Pairing & { fold: number; traits: Record<AnswerTrait, boolean> })[]> {
  const pairings = [];
  for (const { turns, questions, fold } of dialogues) {
    // Masking takes the speakers' names out of what the encoder reads.
    const names = distinct(turns.flatMap(({ name }) => name ?? []));
    const asRead = (text: string): string =>
      names
        .reduce((rest, name) => rest.replaceAll(name, '[PERSON]'), text)
        .slice(0, LONGEST_READ)
        .toWellFormed();
    const messages = await encode(turns.map(({ content }) => asRead(content)));
    const alone = questions.filter(({ evidence, after }) => evidence.length > 0 && after.length === 0);
    const queries = await encode(alone.map(({ query }) => asRead(query)));

    for (const [i, { evidence, need = [] }] of alone.entries()) {
      const answers = turns.flatMap(({ sourceId = '' }, row) => (evidence.includes(sourceId) ? [row] : []));
      const traits = {
        figure: need.some((text) => /\d/.test(text)),
        byAssistant: 2 * answers.filter((row) => turns[row]!.role === 'assistant').length >= answers.length,
        several: answers.length > 1,
      };
      pairings.push({ query: queries[i]!, messages, answers, fold, traits });
    }
  }
  return pairings;
}

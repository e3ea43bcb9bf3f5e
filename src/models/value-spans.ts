/** Decodes the detection head's per-token output into tagged words. */
import type { PiiType, Span } from '../domain/pii.js';
import type { TokenPass } from './embedder.js';
import { unitsIn } from './fact-spans.js';
import { softmax } from './heads.js';

const PERSONAL = [
  'PERSON',
  'ADDRESS',
  'SECRET',
  'ACCESS_CODE',
  'BIRTH_DATE',
  'PHONE',
  'EMAIL',
  'IBAN',
  'IP',
  'CARD',
  'HANDLE',
  'ID',
] as const satisfies PiiType[];

/**
 * The head's output columns. Places and things help it to tell people apart from them. Retrain after a change
 * here.
 */
export const VALUE_LABELS = [...PERSONAL, 'PLACE', 'THING', 'outside'] as const;
export type ValueLabel = (typeof VALUE_LABELS)[number];

/** A word or a punctuation mark. `personal` is the probability that it is part of a personal value. */
export interface TaggedWord extends Span {
  personal: number;
}

export function taggedWordsIn(text: string, { places, logits }: TokenPass): TaggedWord[] {
  return unitsIn(text, places).map(({ start, end, token }) => {
    const odds = softmax(logits[token]!).subarray(0, PERSONAL.length);
    const type = PERSONAL[odds.indexOf(Math.max(...odds))]!;
    return { start, end, type, personal: odds.reduce((sum, own) => sum + own) };
  });
}

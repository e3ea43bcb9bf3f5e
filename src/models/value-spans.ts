/** What the detection head says of a text's tokens, read as spans. */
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

/** The head's columns. It also learns places and things, to tell them from people. After a change here, train again. */
export const VALUE_LABELS = [...PERSONAL, 'PLACE', 'THING', 'outside'] as const;
export type ValueLabel = (typeof VALUE_LABELS)[number];

/** A word or a punctuation mark, with how probable it is that it is part of a personal value, and of which type. */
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

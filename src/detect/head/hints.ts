import { readingsOf } from '../../language/alphabets.js';
import { flagsOf } from '../../language/lexicon.js';
import { isStopWord } from '../../language/terms.js';
import { wordsIn, type Word } from '../../language/words.js';
import type { HintedText } from '../../models/embedder.js';
import { FILLER } from '../plain-view.js';

/** What the head is shown in place of a token. */
export const MASKED_MARK = '*';

/** The lexicon's flags take this many bits. */
const FLAGS = 11;

/** A text as the head reads it. The encoder has met few rare names, and the word lists have. After a change here, train again. */
export function withHints(text: string): HintedText {
  const hints = new Uint32Array(text.length);
  for (const word of wordsIn(text)) hints.fill(hintOf(word), word.start, word.end);
  return { text: text.replaceAll(FILLER, MASKED_MARK), hints };
}

function hintOf({ text, folded }: Word): number {
  const flags = flagsOf(folded);
  const readings = readingsOf(folded);
  const hasDigit = /\d/.test(text);
  const traits = [
    flags === 0 && !hasDigit && readings.partOfSpeech === undefined,
    isStopWord(folded),
    /^\p{Lu}\p{Ll}/u.test(text),
    /^\p{Lu}+$/u.test(text),
    /\p{Ll}\p{Lu}/u.test(text),
    hasDigit,
    hasDigit && /\p{L}/u.test(text),
    hasDigit && text.length > 6,
    readings.given > 0,
    readings.family + readings.patronymic > 0,
    readings.place > 0,
    readings.common > 0,
    readings.common > 0.85,
  ];
  return traits.reduce((bits, has, i) => (has ? bits | (1 << (FLAGS + i)) : bits), flags);
}

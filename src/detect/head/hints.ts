import { isCyrillic } from '../../language/languages.js';
import { flagsOf } from '../../language/lexicon.js';
import { readingsOf } from '../../language/ru/morphology.js';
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
  const russian = isCyrillic(folded) ? readingsOf(folded) : undefined;
  const hasDigit = /\d/.test(text);
  const traits = [
    flags === 0 && !hasDigit && russian?.partOfSpeech === undefined,
    isStopWord(folded),
    /^\p{Lu}\p{Ll}/u.test(text),
    /^\p{Lu}+$/u.test(text),
    /\p{Ll}\p{Lu}/u.test(text),
    hasDigit,
    hasDigit && /\p{L}/u.test(text),
    hasDigit && text.length > 6,
    russian && russian.given > 0,
    russian && russian.family + russian.patronymic > 0,
    russian && russian.place > 0,
    russian && russian.common > 0,
    russian && russian.common > 0.85,
  ];
  return traits.reduce((bits, has, i) => (has ? bits | (1 << (FLAGS + i)) : bits), flags);
}

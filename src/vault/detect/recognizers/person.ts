import { LANGUAGES } from '../../../language/languages.js';
import { Phrases } from '../../../language/phrases.js';
import { isStopWord } from '../../../language/terms.js';
import type { Recognizer } from '../recognizer.js';

const CUES = new Phrases(LANGUAGES.map(({ nameCues }) => [true, nameCues] as const));

/** The word after a cue such as "my name is", with the capitalised words that follow it. */
export const person: Recognizer = function* ({ text, words }) {
  for (const { to } of CUES.all(words)) {
    const first = words[to];
    if (!first || isStopWord(first.folded) || !/^[ :]+$/.test(text.slice(words[to - 1]?.end, first.start)))
      continue;
    let { end } = first;
    for (const next of words.slice(to + 1, to + 4)) {
      if (!/^[ '-]\p{Lu}\p{L}/u.test(text.slice(end, next.end))) break;
      end = next.end;
    }
    yield { start: first.start, end, type: 'PERSON' };
  }
};

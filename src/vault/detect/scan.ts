import { countWhile } from '../../domain/lists.js';
import type { Range } from '../../domain/pii.js';
import type { Announced } from '../../language/language.js';
import { LANGUAGES } from '../../language/languages.js';
import { Phrases, type PhraseMatch } from '../../language/phrases.js';
import { wordsIn, type Word } from '../../language/words.js';

const CUES = new Phrases<Announced>(
  LANGUAGES.flatMap(({ cues }) => Object.entries(cues) as [Announced, readonly string[]][]),
);

/** How many words may stand between a cue and its value. */
const CUE_REACH = 5;

/** A text in plain view, with what several recognizers need of it worked out once. */
export class Scan {
  readonly words: readonly Word[];
  #cues: PhraseMatch<Announced>[] | undefined;

  constructor(readonly text: string) {
    this.words = wordsIn(text);
  }

  /** What the nearest cue before a value says that it is. */
  announced({ start }: Range): readonly Announced[] {
    this.#cues ??= CUES.all(this.words);
    const index = countWhile(this.words, (word) => word.end <= start);
    const cue = this.#cues[countWhile(this.#cues, ({ to }) => to <= index) - 1];
    return cue && index - cue.to <= CUE_REACH ? cue.values : [];
  }
}

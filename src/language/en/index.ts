import stemmer from 'natural/lib/natural/stemmers/porter_stemmer.js';
import type { Language } from '../language.js';
import { cues, nameCues, wordNames } from './cues.js';
import { examples } from './examples.js';
import { predicateCues } from './predicates.js';
import { decisions, smallTalk, stopWords } from './words.js';

export const english: Language = {
  stem: (word) => stemmer.stem(word),
  stopWords,
  smallTalk,
  decisions,
  predicateCues,
  examples,
  cues,
  nameCues,
  wordNames,
};

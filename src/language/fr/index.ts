import stemmer from 'natural/lib/natural/stemmers/porter_stemmer_fr.js';
import type { Language } from '../language.js';
import { addresses } from './addresses.js';
import { cues } from './cues.js';
import { examples } from './examples.js';
import { factWords } from './fact-words.js';
import { names } from './names.js';
import { predicateCues } from './predicates.js';
import { questions } from './questions.js';
import { decisions, padding, smallTalk, stopWords } from './words.js';

export const french: Language = {
  code: 'fr',
  // The stemmer knows these endings only with their accents.
  stem: (word) => stemmer.stem(word.replace(/ee(s?)$/, 'ée$1').replace(/iere(s?)$/, 'ière$1')),
  stopWords,
  letters: /[èêàçœùâîô]/i,
  ligatures: { œ: 'oe', æ: 'ae' },
  smallTalk,
  padding,
  decisions,
  predicateCues,
  examples,
  questions,
  factWords,
  cues,
  names,
  addresses,
};

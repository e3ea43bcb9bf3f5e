import stemmer from 'natural/lib/natural/stemmers/porter_stemmer.js';
import type { Language } from '../language.js';
import { addresses } from './addresses.js';
import { cues } from './cues.js';
import { examples } from './examples.js';
import { factWords } from './fact-words.js';
import { facts } from './facts.js';
import { baseForms } from './irregular.js';
import { names } from './names.js';
import { predicateCues } from './predicates.js';
import { questions } from './questions.js';
import { decisions, padding, smallTalk, stopWords } from './words.js';

export const english: Language = {
  code: 'en',
  stem: (word) => stemmer.stem(baseForms.get(word) ?? word),
  stopWords,
  smallTalk,
  padding,
  decisions,
  predicateCues,
  examples,
  questions,
  factWords,
  facts,
  cues,
  names,
  addresses,
};

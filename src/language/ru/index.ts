import stemmer from 'natural/lib/natural/stemmers/porter_stemmer_ru.js';
import type { Language } from '../language.js';
import { addresses } from './addresses.js';
import { cues } from './cues.js';
import { examples } from './examples.js';
import { factWords } from './fact-words.js';
import { facts } from './facts.js';
import { importWords } from './import-words.js';
import { morphology } from './morphology.js';
import { names } from './names.js';
import { predicateCues } from './predicates.js';
import { questions } from './questions.js';
import { decisions, padding, smallTalk, stopWords } from './words.js';

export const russian: Language = {
  code: 'ru',
  stem: (word) => stemmer.stem(word),
  stopWords,
  alphabet: 'а-я',
  morphology,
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
  importWords,
};

import type { Language } from '../language.js';
import { addresses } from './addresses.js';
import { cues } from './cues.js';
import { examples } from './examples.js';
import { factWords } from './fact-words.js';
import { predicateCues } from './predicates.js';
import { questions } from './questions.js';
import { stem } from './stem.js';
import { decisions, falseFriends, padding, smallTalk, stopWords } from './words.js';

export const spanish: Language = {
  code: 'es',
  stem,
  stopWords: [...stopWords, ...falseFriends],
  falseFriends,
  letters: /[ñ¿¡áíóú]/i,
  smallTalk,
  padding,
  decisions,
  predicateCues,
  examples,
  questions,
  factWords,
  cues,
  addresses,
};

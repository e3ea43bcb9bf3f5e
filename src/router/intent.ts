import BayesClassifier from 'natural/lib/natural/classifiers/bayes_classifier.js';
import { INTENTS, type Intent } from '../domain/intents.js';
import { itemAt } from '../domain/lists.js';
import { LANGUAGES } from '../language/languages.js';
import { stem } from '../language/terms.js';
import { wordsIn } from '../language/words.js';

export interface Classification {
  intent: Intent;
  confidence: number;
}

export type Classify = (query: string) => Classification;

/** Searching nothing takes this much certainty: starving an agent is worse than a wasted look-up. */
const SURE_OF_NONE = 0.9;
const MOST_WORDS = 40;

export function trainClassifier(): Classify {
  const bayes = new BayesClassifier(undefined, 0.1);
  for (const { examples } of LANGUAGES) {
    for (const intent of INTENTS)
      for (const example of examples[intent]) bayes.addDocument(featuresOf(example), intent);
  }
  bayes.train();

  return (query) => {
    const scores = bayes.getClassifications(featuresOf(query));
    const total = scores.reduce((sum, { value }) => sum + value, 0);
    const ranked = scores.map(({ label, value }) => ({ intent: label as Intent, confidence: value / total }));
    return itemAt(
      ranked.filter(({ intent, confidence }) => intent !== 'none' || confidence >= SURE_OF_NONE),
      0,
    );
  };
}

/** Our own words, because natural's tokenizer drops Cyrillic and the small words that tell intents apart. */
function featuresOf(text: string): string[] {
  const stems = wordsIn(text)
    .slice(0, MOST_WORDS)
    .map(({ folded }) => stem(folded));
  return stems.flatMap((word, i) => [`${word} `, `${stems[i - 1] ?? '^'} ${word}`]);
}

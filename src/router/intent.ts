import BayesClassifier from 'natural/lib/natural/classifiers/bayes_classifier.js';
import { INTENTS, type Intent } from '../domain/intents.js';
import { languageOfWord, NON_LATIN_LETTERS } from '../language/alphabets.js';
import { LANGUAGES, phrasesOfAll, wordsOfAll } from '../language/languages.js';
import { stem } from '../language/terms.js';
import { wordsIn } from '../language/words.js';
import type { Odds, QueryKind } from '../models/heads.js';
import { distinct } from '../platform/lists.js';

/** The likeliest first. */
type Ranking = { intent: Intent; confidence: number }[];

export interface Classification {
  intent: Intent;
  confidence: number;
  /** Why the classifier chose this intent. Absent when the caller chose it. */
  evidence?: { odds: Ranking; features: string[] };
}

/**
 * Classifies a query by the head's odds if they are given, and otherwise by naive Bayes.
 * The returned function takes what the memory knows of the query. A known personal `value` rules out `none`.
 * Known `words` rule it out for a question about nobody, such as "why was the boiler noisy?". Only the memory can tell
 * such a question from general knowledge.
 */
export type Classify = (
  query: string,
  byHead?: Odds<QueryKind>,
) => (known?: 'value' | 'words') => Classification;

/** Choosing `none` takes this much certainty, because a missed memory is worse than a wasted search. */
const SURE_OF_NONE = { bayes: 0.65, head: 0.85 };

/** Naive Bayes counts related features as independent evidence. Dividing by this, and by the root of their number, undoes that. */
const TEMPERATURE = 0.75;
const SMOOTHING = 0.3;

/** A long query is judged by how it begins and ends. */
const WORDS_AT_EACH_END = 16;

const MARKS = (['own', 'self', 'you', 'past'] as const).map((mark) => ({
  mark,
  phrases: phrasesOfAll(({ questions }) => questions?.marks[mark]),
}));

const GENERAL = phrasesOfAll(({ questions }) => questions?.general);
const ASKING = phrasesOfAll(({ questions }) => questions?.asking);
const DEALINGS = phrasesOfAll(({ questions }) => questions?.dealings);
const SMALL_TALK = wordsOfAll(({ smallTalk }) => smallTalk);

const KNOWN_ALPHABET = new RegExp(String.raw`^[a-z${NON_LATIN_LETTERS}\d]`);

export function trainClassifier(): Classify {
  const examples = LANGUAGES.flatMap((language) =>
    INTENTS.flatMap((intent) =>
      (language.examples?.[intent] ?? []).map((example) => ({ intent, features: featuresOf(example) })),
    ),
  );
  const columns = new Map(
    distinct(examples.flatMap(({ features }) => features)).map((feature, column) => [feature, column]),
  );

  const featuresOfNone = new Set(
    examples.filter(({ intent }) => intent === 'none').flatMap(({ features }) => features),
  );

  // natural's own feature vectors take time in proportion to the vocabulary times the text, so we name the columns ourselves.
  const { classifier } = new BayesClassifier(undefined, SMOOTHING);
  const columnsOf = (features: readonly string[]): number[] =>
    features.map((feature) => columns.get(feature)).filter((column) => column !== undefined);
  const row = Array.from({ length: columns.size }, () => 0);
  for (const { intent, features } of examples) {
    row.fill(0);
    for (const column of columnsOf(features)) row[column] = 1;
    classifier.addExample(row, intent);
  }

  function byBayes(features: readonly string[]): Ranking {
    const present = columnsOf(features);
    const weights = classifier.getClassifications(Object.assign({}, present)).map(({ label, value }) => ({
      intent: label as Intent,
      weight: value ** (1 / (TEMPERATURE * Math.sqrt(present.length + 1))),
    }));
    return normalised(weights);
  }

  /** A question about the asker's own affairs may always have a stored answer. So may bare keywords, which no example covers. */
  function mayBeStored(features: readonly string[]): boolean {
    const words = features.filter((feature) => !/[< ]/.test(feature));
    const areKeywords =
      features.includes('<about nobody>') &&
      !features.includes('<asking>') &&
      !words.some((word) => featuresOfNone.has(word)) &&
      (words.length > 1 || !KNOWN_ALPHABET.test(words[0] ?? 'a'));
    return areKeywords || features.includes('<own>');
  }

  return (query, byHead) => {
    const features = featuresOf(query);
    const odds = byHead ? fromKinds(byHead) : byBayes(features);
    const sureOfNone = byHead ? SURE_OF_NONE.head : mayBeStored(features) ? Infinity : SURE_OF_NONE.bayes;

    return (known) => {
      const searches = known === 'value' || (known === 'words' && features.includes('<about nobody>'));
      const chosen = odds.find(
        ({ intent, confidence }) => intent !== 'none' || (confidence >= sureOfNone && !searches),
      );
      return {
        ...(chosen ?? { intent: 'historical_context', confidence: 0 }),
        evidence: { odds, features: byHead ? [] : features },
      };
    };
  };
}

/** A request for help goes to the graph, and so finds both the facts and the history that bear on it. */
function fromKinds({ fact, history, request, followup, none }: Odds<QueryKind>): Ranking {
  return normalised([
    { intent: 'factual_recall', weight: fact + request + followup / 2 },
    { intent: 'historical_context', weight: history + followup / 2 },
    { intent: 'none', weight: none },
  ]);
}

function normalised(weights: readonly { intent: Intent; weight: number }[]): Ranking {
  const total = weights.reduce((sum, { weight }) => sum + weight, 0);
  return weights
    .toSorted((a, b) => b.weight - a.weight)
    .map(({ intent, weight }) => ({ intent, confidence: Math.round((1000 * weight) / total) / 1000 || 0 }));
}

/** Stems, pairs of them, and marks of person and tense, which carry over to topics that no example has. */
function featuresOf(text: string): string[] {
  const written = wordsIn(text);
  const all = written.map(({ folded }) => folded);
  const words =
    all.length > 2 * WORDS_AT_EACH_END
      ? [...all.slice(0, WORDS_AT_EACH_END), ...all.slice(-WORDS_AT_EACH_END)]
      : all;
  const stems = words.map((word) => (/^\d/.test(word) ? '0' : word.length > 5 ? stem(word) : word));
  const marks = MARKS.filter(({ phrases }) => phrases.all(written).length > 0).map(
    ({ mark }): string => mark,
  );
  if (words.some((word) => languageOfWord(word).questions?.isPastTense(word))) marks.push('tense');

  if (DEALINGS.all(written).length > 0) marks.push('dealings');
  // "How do I say it in French" is about nobody, but "what did the doctor mean by my results" is.
  const personal =
    marks.includes('own') || marks.includes('dealings') || (marks.includes('self') && marks.includes('past'));
  const general = GENERAL.all(written).length > 0 && !personal;
  if (general || all.every((word) => SMALL_TALK.has(word))) marks.splice(0, marks.length, 'general');

  const person =
    ['general', 'own', 'self', 'dealings', 'you'].find((mark) => marks.includes(mark)) ?? 'nobody';
  const time = marks.includes('past') ? 'past' : marks.includes('tense') ? 'tense' : 'present';
  // Whom the query is about says more than any one word, so several features carry it.
  const shape = [
    ...marks.map((mark) => `<${mark}>`),
    `<about ${person}>`,
    `<of ${person}>`,
    `<${person} ${time}>`,
  ];
  if (marks.some((mark) => mark === 'own' || mark === 'self' || mark === 'dealings'))
    shape.push(`<in ${time}>`);
  if (person === 'nobody' && ASKING.all(written).length > 0) shape.push('<asking>');
  return distinct([...shape, ...stems, ...stems.map((word, i) => `${stems[i - 1] ?? '^'} ${word}`)]);
}

/** What the languages know of a fact's value: its dictionary form, and what sort of thing it is. */
import type { KnownPredicate } from '../../domain/predicates.js';
import { languageOfWord } from '../alphabets.js';
import { guessLanguage } from '../guess.js';
import { LANGUAGES, phrasesOfAll } from '../languages.js';
import { Phrases } from '../phrases.js';
import { foldWord, wordsIn } from '../words.js';
import type { ValueKind } from './fact-words.js';

const FACT_WORDS = LANGUAGES.flatMap(({ factWords }) => factWords ?? []);
const TOPICS = new Phrases(FACT_WORDS.flatMap(({ topics }) => Object.entries(topics)));
const VEHICLES = ['car', 'bike'];
const SECRETS = phrasesOfAll(({ factWords }) => factWords?.secrets);
const ALSO = phrasesOfAll(({ factWords }) => factWords?.also);
/** Each breed's animal, by its place among a language's. Many breeds have one name everywhere. */
const BREEDS = new Phrases(FACT_WORDS.flatMap(({ breeds }) => [...Object.values(breeds).entries()]));

/** The predicates whose values are nouns. The others hold clauses, names or codes, which stay as they were written. */
const KINDS: Partial<Record<KnownPredicate, ValueKind>> = {
  lives_in: 'place',
  works_at: 'place',
  occupation: 'one',
  plan: 'one',
  partner: 'one',
  child: 'one',
  relative: 'one',
  pet: 'one',
  breed: 'one',
  vehicle: 'one',
  device: 'one',
  diet: 'one',
  contact_channel: 'one',
  language: 'one',
  speaks: 'one',
  likes: 'any',
  dislikes: 'any',
  does_not_eat: 'any',
  allergic_to: 'any',
};

export function inDictionaryForm(value: string, predicate: string): string {
  const kind = KINDS[predicate as KnownPredicate];
  return (kind && languageOfWord(foldWord(value)).factWords?.dictionaryForm?.(value, kind)) ?? value;
}

/** What sort of device or vehicle a value is: by its own words, or else by the one sort that the words before it name. */
export function topicOf(predicate: string, value: string, before: string): string | undefined {
  if (predicate !== 'vehicle' && predicate !== 'device') return undefined;
  const topicsIn = (text: string): string[] =>
    TOPICS.all(wordsIn(text))
      .flatMap(({ values }) => values)
      .filter((topic) => VEHICLES.includes(topic) === (predicate === 'vehicle'));
  const around = new Set(topicsIn(before));
  return topicsIn(value)[0] ?? (around.size === 1 ? [...around][0] : undefined);
}

/** Such an attribute's value may be a secret that masking has missed, and no fact should put that before an agent. */
export function namesSecret(attribute: string): boolean {
  return SECRETS.all(wordsIn(attribute)).length > 0;
}

export function saysAlso(text: string): boolean {
  return ALSO.all(wordsIn(text)).length > 0;
}

/** "dog" for a beagle, in the language of the text. */
export function animalOfBreed(breed: string, text: string): string | undefined {
  const [place] = BREEDS.all(wordsIn(breed))[0]?.values ?? [];
  const [language] = guessLanguage(text, wordsIn(text)).likeliest;
  return place === undefined ? undefined : Object.keys(language?.factWords?.breeds ?? {})[place];
}

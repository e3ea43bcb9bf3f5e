import type { KnownPredicate } from '../../domain/predicates.js';
import type { WordList } from '../words.js';

/** What is known of a value, to choose between the ways to read it. `one` is a single being or thing. */
export type ValueKind = 'place' | 'one' | 'any';

/** The words by which the values of facts are sorted and spelled. */
export interface FactWords {
  /** The nouns for relatives and pets, by their link. */
  companions: Partial<Record<KnownPredicate, WordList>>;
  /** The breeds of each animal, by its noun. */
  breeds: Record<string, WordList>;
  /** The nouns and brands for each sort of device or vehicle. */
  topics: Record<string, WordList>;
  /** Words that show a device or a vehicle to be an additional one, which replaces nothing. */
  also: WordList;
  /** An attribute with one of these words in its name is not stored. */
  secrets: WordList;
  /** For a language that declines its nouns. */
  dictionaryForm?(phrase: string, kind: ValueKind): string;
}

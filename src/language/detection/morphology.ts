/** What a word can be, by its language's dictionary. Each figure is the share of its uses, from 0 to 1. */
export interface Readings {
  given: number;
  family: number;
  patronymic: number;
  /** A place, a company or a brand. */
  place: number;
  /** Any word that is not a proper name. */
  common: number;
  /** Of its likeliest reading, as an OpenCorpora tag: NOUN, VERB, ADJF (adjective) and so on. Undefined for an unknown word. */
  partOfSpeech: string | undefined;
  /** The dictionary form of its likeliest reading. */
  lemma: string | undefined;
}

/**
 * For a language that inflects its names. The rules take it that such a language capitalises only proper names, puts the
 * names of firms in quotes, and may leave out the word for "street". Every member takes a folded word.
 */
export interface Morphology {
  readingsOf(folded: string): Readings;
  /** Whether a word is a noun in its dictionary form, or is not in the dictionary at all. */
  isNominativeNoun(folded: string): boolean;
  /** What all the forms of a name share. Stored identities depend on it. */
  nameStem(folded: string): string;
  endings: Record<Ending, RegExp>;
}

/** What a word looks like, whether or not the dictionary has it. */
export type Ending =
  | 'surname'
  | 'patronymic'
  /** An affectionate form of a first name. */
  | 'petName'
  /** An adjective in a form that street signs have. */
  | 'streetAdjective'
  /** An adjective in such a form that is too common to name a street: "new", "other". */
  | 'commonAdjective'
  /** A surname in the form that it has as a street's name. */
  | 'streetSurname'
  /** A word that may be in a street's name even where the kind of street is ambiguous. */
  | 'streetName';

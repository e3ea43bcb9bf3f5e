import type { HintedText } from './embedder.js';
import type { Model } from './model.js';
import type { TaggedWord } from './value-spans.js';

/** A model that finds personal values. It sees raw text, so it only ever runs on this machine. */
export type Tagger = ValueTagger | NameTagger;

interface TaggerBase extends Model {
  /** True if masking may fall back to the rules alone. Otherwise masking must fail when the model does. */
  mayBeSkipped(): boolean;
}

/** The detection head on the encoder. */
export interface ValueTagger extends TaggerBase {
  /** Tags the words of each text. Rejects with `unavailable` on failure. */
  read(texts: readonly HintedText[], urgent: boolean): Promise<TaggedWord[][]>;
}

/** The probabilities that a word is part of a person's name, and of another name such as a place or a company. */
export interface WordTag {
  person: number;
  other: number;
}

/** A token classifier of the operator's choice, which settles the names that the rules are unsure of. */
export interface NameTagger extends TaggerBase {
  /** Whether the model reads Cyrillic as well as Latin letters. */
  readonly multilingual: boolean;
  /** Tags each word of each sentence. Rejects with `unavailable` on failure. */
  tag(sentences: readonly (readonly string[])[], urgent: boolean): Promise<WordTag[][]>;
}

/** Wraps a tagger so that all of its calls run ahead of waiting writes. */
export function urgently(tagger: Tagger): Tagger {
  return 'read' in tagger
    ? { ...tagger, read: (texts) => tagger.read(texts, true) }
    : { ...tagger, tag: (sentences) => tagger.tag(sentences, true) };
}

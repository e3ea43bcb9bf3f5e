import type { Progress } from '../platform/progress.js';
import type { HintedText } from './embedder.js';
import type { TaggedWord } from './value-spans.js';

/** A model that finds personal values. It sees raw text, so it only ever runs on this machine. */
export type Tagger = ValueTagger | NameTagger;

interface Hosted {
  readonly model: string;
  /** Gets the model ready. Never rejects: a failure shows in `problem`, and is retried in the background. */
  start(progress?: Progress): Promise<void>;
  problem(): string | null;
  /** True while masking may go on by the rules alone. Otherwise it must fail when the model does. */
  mayBeSkipped(): boolean;
  close(): Promise<void>;
}

/** The detection head on the encoder. */
export interface ValueTagger extends Hosted {
  /** The words of each text. Rejects with `unavailable` when it cannot. */
  read(texts: readonly HintedText[], urgent: boolean): Promise<TaggedWord[][]>;
}

/** How probable it is that a word is part of a person's name, and of any other name: a place, a company. */
export interface WordTag {
  person: number;
  other: number;
}

/** A token classifier of the operator's choice, which settles the names that the rules are unsure of. */
export interface NameTagger extends Hosted {
  /** Whether it reads Cyrillic as well as Latin letters. */
  readonly multilingual: boolean;
  /** A tag for each word of each sentence. Rejects with `unavailable` when it cannot. */
  tag(sentences: readonly (readonly string[])[], urgent: boolean): Promise<WordTag[][]>;
}

/** The same tagger, with all of its work going ahead of the passages that wait. */
export function urgently(tagger: Tagger): Tagger {
  return 'read' in tagger
    ? { ...tagger, read: (texts) => tagger.read(texts, true) }
    : { ...tagger, tag: (sentences) => tagger.tag(sentences, true) };
}

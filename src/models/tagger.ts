import type { Progress } from '../domain/progress.js';

/** How probable it is that a word is part of a person's name, and of any other name: a place, a company. */
export interface WordTag {
  person: number;
  other: number;
}

/** A token-classification model. It sees raw text, so it only ever runs on this machine. */
export interface NameTagger {
  readonly model: string;
  /** Whether it reads Cyrillic as well as Latin letters. */
  readonly multilingual: boolean;
  /** Gets the model ready. Never rejects: a failure shows in `problem`, and is retried in the background. */
  start(progress?: Progress): Promise<void>;
  problem(): string | null;
  /** True while masking may go on by the rules alone. Otherwise it must fail when the model does. */
  mayBeSkipped(): boolean;
  /** A tag for each word of each sentence. Rejects with `unavailable` when it cannot. */
  tag(sentences: readonly (readonly string[])[], urgent: boolean): Promise<WordTag[][]>;
  close(): Promise<void>;
}

import type { Progress } from '../platform/progress.js';

/** The life cycle that embedders, taggers and rerankers share. */
export interface Model {
  /** The model's name. */
  readonly model: string;
  /** Gets the model ready. Never rejects: a failure shows in `problem`, and is retried in the background. */
  start(progress?: Progress): Promise<void>;
  /** Why the model is unavailable, in words for the operator. Null if no problem is known. */
  problem(): string | null;
  close(): Promise<void>;
}

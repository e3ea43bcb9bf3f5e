import type { HintedText, TokenPass } from '../embedder.js';
import type { EmbeddingModel } from '../hub/catalog.js';
import type { WordTag } from '../tagger.js';

export type VectorShape = Pick<EmbeddingModel, 'pooling' | 'dimensions'>;

/** What the server asks of the model worker, and what it gets back. */
export interface Calls {
  load: { input: { model: string; folder: string; onnx: string }; output: null };
  embed: { input: VectorShape & { model: string; texts: readonly string[] }; output: Float32Array[] };
  read: {
    input: VectorShape & {
      model: string;
      texts: readonly (string | HintedText)[];
      head: string | undefined;
      withStates: boolean;
    };
    output: TokenPass[];
  };
  rerank: { input: { model: string; query: string; texts: readonly string[] }; output: number[] };
  tag: { input: { model: string; sentences: readonly (readonly string[])[] }; output: WordTag[][] };
}

export type Call = { [Name in keyof Calls]: { name: Name; input: Calls[Name]['input'] } }[keyof Calls];

export interface Priority {
  /** Parties take turns, so that one tenant's flood does not hold up another. */
  party: string;
  /** An urgent request serves a query, and runs ahead of its party's writes. */
  urgent: boolean;
}

export type WorkerRequest = Call & Priority & { id: number };

export type WorkerReply = { id: number; output: unknown } | { id: number; error: string };

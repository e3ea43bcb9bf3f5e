import type { Progress } from '../domain/progress.js';
import type { Clock } from '../domain/time.js';
import type { Embedder } from './embedder.js';
import type { EmbeddingModel, ModelSource } from './hub/catalog.js';
import type { HubOptions } from './hub/pull.js';
import { localEmbedder } from './local/embedder.js';
import { ModelHost } from './local/host.js';
import { openAiEmbedder, type OpenAiOptions } from './openai-embedder.js';

export type EmbedderChoice =
  { kind: 'local'; model: EmbeddingModel } | ({ kind: 'openai' } & OpenAiOptions) | { kind: 'none' };

export interface ModelSettings {
  hub: HubOptions;
  embedder: EmbedderChoice;
}

export interface Models {
  /** Null when the operator chose to go without. */
  embedder: Embedder | null;
  /** Resolves after one attempt at getting each model ready. */
  start(progress?: Progress): Promise<void>;
  /** Why any model cannot be used just now. */
  problems(): string[];
  /** A line for the operator on each model, and on what goes missing without it. */
  describe(): string[];
  close(): Promise<void>;
}

/** The one place that knows the adapters. Nothing is loaded before `start`. */
export function createModels(settings: ModelSettings, clock: Clock): Models {
  const host = new ModelHost();
  const embedder = createEmbedder(settings, host, clock);
  return {
    embedder,
    async start(progress) {
      await embedder?.start(progress);
    },
    problems: () => [embedder?.problem()].flatMap((problem) => problem ?? []),
    describe: () => [describeEmbedder(embedder)],
    async close() {
      await embedder?.close();
      await host.close();
    },
  };
}

/** The models that these settings run on this machine. */
export function localModels({ embedder }: ModelSettings): ModelSource[] {
  return embedder.kind === 'local' ? [embedder.model] : [];
}

function createEmbedder({ embedder, hub }: ModelSettings, host: ModelHost, clock: Clock): Embedder | null {
  if (embedder.kind === 'none') return null;
  return embedder.kind === 'local'
    ? localEmbedder(embedder.model, hub, host)
    : openAiEmbedder(embedder, clock);
}

function describeEmbedder(embedder: Embedder | null): string {
  if (!embedder) return 'Embedder: none. Recall answers from facts and keywords.';
  const problem = embedder.problem();
  if (problem === null) return `Embedder: ${embedder.model}`;
  return `WARNING: ${problem} Until then, recall answers from facts and keywords, and new memories wait to be embedded.`;
}

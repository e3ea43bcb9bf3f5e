import type { Progress } from '../domain/progress.js';
import type { Clock } from '../domain/time.js';
import { bedrockEmbedder, type BedrockOptions } from './bedrock-embedder.js';
import type { Embedder } from './embedder.js';
import type { EmbeddingModel, ModelSource } from './hub/catalog.js';
import type { HubOptions } from './hub/pull.js';
import { openAiLlm, type Llm, type LlmOptions } from './llm.js';
import { localEmbedder } from './local/embedder.js';
import { ModelHost } from './local/host.js';
import { localTagger, type TaggerChoice } from './local/tagger.js';
import { openAiEmbedder, type OpenAiOptions } from './openai-embedder.js';
import type { NameTagger } from './tagger.js';

export type EmbedderChoice =
  | { kind: 'local'; model: EmbeddingModel }
  | ({ kind: 'openai' } & OpenAiOptions)
  | ({ kind: 'bedrock' } & BedrockOptions)
  | { kind: 'none' };

export interface ModelSettings {
  hub: HubOptions;
  embedder: EmbedderChoice;
  tagger: TaggerChoice | null;
  llm: LlmOptions | null;
}

export interface Models {
  /** Null when the operator chose to go without. */
  embedder: Embedder | null;
  tagger: NameTagger | null;
  llm: Llm | null;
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
  const tagger = settings.tagger && localTagger(settings.tagger, settings.hub, host);
  const all = [embedder, tagger].filter((model) => model !== null);
  return {
    embedder,
    tagger,
    llm: settings.llm && openAiLlm(settings.llm),
    async start(progress) {
      for (const model of all) await model.start(progress);
    },
    problems: () => all.flatMap((model) => model.problem() ?? []),
    describe: () => [describeEmbedder(embedder), describeTagger(tagger)],
    async close() {
      await Promise.all(all.map((model) => model.close()));
      await host.close();
    },
  };
}

/** The models that these settings run on this machine. */
export function localModels({ embedder, tagger }: ModelSettings): ModelSource[] {
  return [...(embedder.kind === 'local' ? [embedder.model] : []), ...(tagger ? [tagger.model] : [])];
}

function createEmbedder({ embedder, hub }: ModelSettings, host: ModelHost, clock: Clock): Embedder | null {
  switch (embedder.kind) {
    case 'local':
      return localEmbedder(embedder.model, hub, host);
    case 'openai':
      return openAiEmbedder(embedder, clock);
    case 'bedrock':
      return bedrockEmbedder(embedder, clock);
    case 'none':
      return null;
  }
}

function describeEmbedder(embedder: Embedder | null): string {
  if (!embedder) return 'Embedder: none. Recall answers from facts and keywords.';
  const problem = embedder.problem();
  if (problem === null) return `Embedder: ${embedder.model}`;
  return `WARNING: ${problem} Until then, recall answers from facts and keywords, and new memories wait to be embedded.`;
}

function describeTagger(tagger: NameTagger | null): string {
  if (!tagger) return 'Names: found by rules and word lists, with no model.';
  const problem = tagger.problem();
  if (problem === null) return `Names: found by rules, word lists and ${tagger.model}`;
  const meanwhile = tagger.mayBeSkipped()
    ? 'names are found by the rules alone, which miss more'
    : 'whatever needs masking fails with a 503';
  return `WARNING: ${problem} Until then, ${meanwhile}.`;
}

import { distinct } from '../platform/lists.js';
import type { Progress } from '../platform/progress.js';
import type { Clock } from '../platform/time.js';
import { bedrockEmbedder, type BedrockOptions } from './bedrock-embedder.js';
import type { Embedder, HeadEncoder } from './embedder.js';
import {
  BERT_NER,
  EMBEDDING_MODELS,
  ENCODER,
  ENGLISH_MINILM,
  type EmbeddingModel,
  type ModelSource,
  type TaggerModel,
} from './hub/catalog.js';
import { isPulled, type HubOptions } from './hub/pull.js';
import { openAiLlm, type Llm, type LlmOptions } from './llm.js';
import { embedderName, localEmbedder } from './local/embedder.js';
import { ModelHost } from './local/host.js';
import { localReranker } from './local/reranker.js';
import { headTagger, nameTagger } from './local/tagger.js';
import { openAiEmbedder, type OpenAiOptions } from './openai-embedder.js';
import type { Reranker } from './reranker.js';
import type { Tagger } from './tagger.js';

export type EmbedderChoice =
  /** With no model named, the embedder that the ledger records is used. */
  | { kind: 'local'; model: EmbeddingModel | undefined }
  | ({ kind: 'openai' } & OpenAiOptions)
  | ({ kind: 'bedrock' } & BedrockOptions)
  | { kind: 'none' };

export interface ModelSettings {
  hub: HubOptions;
  embedder: EmbedderChoice;
  /** `auto` is the detection head. */
  tagger: 'auto' | TaggerModel | null;
  reranker: ModelSource | null;
  llm: LlmOptions | null;
}

export interface Models {
  /** Null if the operator turned the embedder off. */
  embedder: Embedder | null;
  /**
   * The model that the heads run on, whichever embedder is used. While it is unavailable, rules replace the heads.
   */
  encoder: HeadEncoder | null;
  tagger: Tagger | null;
  reranker: Reranker | null;
  llm: Llm | null;
  /**
   * Switches to the local embedder that the ledger records, unless the operator named one. Returns the new
   * embedder if it changed.
   */
  follow(recorded: string | undefined): Embedder | undefined;
  /** Resolves after one attempt at getting each model ready. */
  start(progress?: Progress): Promise<void>;
  /** A message for each configured model that is unavailable. */
  problems(): string[];
  /** A status line for each model, which also says what is lost while the model is unavailable. */
  describe(): string[];
  close(): Promise<void>;
}

/** The one place that knows the adapters. Nothing is loaded before `start`. */
export function createModels(settings: ModelSettings, clock: Clock): Models {
  const { hub, embedder: choice } = settings;
  const host = new ModelHost();
  const locals = new Map<EmbeddingModel, HeadEncoder>();
  function local(model: EmbeddingModel): HeadEncoder {
    const made = locals.get(model) ?? localEmbedder(model, hub, host);
    locals.set(model, made);
    return made;
  }

  let embedder = choice.kind === 'local' ? local(choice.model ?? ENCODER) : remoteEmbedderFor(choice, clock);
  const encoder = usesEncoder(settings) ? local(ENCODER) : null;
  const nameModel = nameModelOf(settings);
  const tagger = nameModel ? nameTagger(nameModel, hub, host) : settings.tagger && headTagger(local(ENCODER));
  const reranker = settings.reranker && localReranker(settings.reranker, hub, host);
  let isStarted = false;

  return {
    get embedder() {
      return embedder;
    },
    encoder,
    tagger,
    reranker,
    llm: settings.llm && openAiLlm(settings.llm),
    follow(recorded) {
      const model = choice.kind === 'local' && !choice.model && installedModel(recorded, hub);
      if (!model || local(model) === embedder) return undefined;
      embedder = local(model);
      if (isStarted) void embedder.start();
      return embedder;
    },
    async start(progress) {
      isStarted = true;
      for (const model of distinct([embedder, tagger, encoder, reranker])) await model?.start(progress);
    },
    problems: () => distinct([embedder, tagger, reranker].flatMap((model) => model?.problem() ?? [])),
    describe: () => [
      describeEmbedder(embedder),
      describeTagger(tagger),
      ...(encoder !== embedder && encoder?.problem()
        ? [`${encoder.problem()} Until then, rules route the queries.`]
        : []),
      ...(reranker ? [`Reranker: ${reranker.problem() ?? reranker.model}`] : []),
    ],
    async close() {
      const all = distinct([embedder, tagger, reranker, ...locals.values()]);
      await Promise.all(all.map(async (model) => model?.close()));
      await host.close();
    },
  };
}

/** The models that these settings run on this machine, in a new installation. */
export function localModels(settings: ModelSettings): ModelSource[] {
  const { embedder, reranker } = settings;
  const named = embedder.kind === 'local' && embedder.model;
  return distinct(
    [named, usesEncoder(settings) && ENCODER, nameModelOf(settings), reranker].flatMap(
      (model) => model || [],
    ),
  );
}

/** An offline installation that has `BERT_NER` but not the encoder keeps using `BERT_NER`. */
function nameModelOf({ tagger, hub }: ModelSettings): TaggerModel | null {
  if (tagger !== 'auto') return tagger;
  return hub.offline && !isPulled(ENCODER, hub) && isPulled(BERT_NER, hub) ? BERT_NER : null;
}

function usesEncoder({ embedder, tagger }: ModelSettings): boolean {
  return embedder.kind === 'local' || tagger !== null;
}

/**
 * With no embedder recorded, an offline installation that has `ENGLISH_MINILM` but not the encoder keeps using it.
 */
function installedModel(recorded: string | undefined, hub: HubOptions): EmbeddingModel | undefined {
  if (recorded !== undefined) return EMBEDDING_MODELS.find((model) => embedderName(model) === recorded);
  return hub.offline && !isPulled(ENCODER, hub) && isPulled(ENGLISH_MINILM, hub) ? ENGLISH_MINILM : undefined;
}

function remoteEmbedderFor(
  choice: Exclude<EmbedderChoice, { kind: 'local' }>,
  clock: Clock,
): Embedder | null {
  switch (choice.kind) {
    case 'openai':
      return openAiEmbedder(choice, clock);
    case 'bedrock':
      return bedrockEmbedder(choice, clock);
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

function describeTagger(tagger: Tagger | null): string {
  if (!tagger) return 'Names: found by rules and word lists, with no model.';
  const problem = tagger.problem();
  if (problem === null) return `Names: found by rules, word lists and ${tagger.model}`;
  const meanwhile = tagger.mayBeSkipped()
    ? 'names are found by the rules alone, which miss more'
    : 'whatever needs masking fails with a 503';
  return `WARNING: ${problem} Until then, ${meanwhile}.`;
}

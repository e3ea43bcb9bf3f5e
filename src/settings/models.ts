import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { TITAN } from '../models/bedrock-embedder.js';
import {
  BERT_NER,
  EMBEDDING_MODELS,
  ENCODER,
  RERANKER_MODEL,
  taggerInFolder,
} from '../models/hub/catalog.js';
import type { EmbedderChoice, ModelSettings } from '../models/models.js';
import { SetupError } from '../platform/errors.js';
import type { Environment, Variables } from './variables.js';

/** Which models to use, and where to get them. */
export function modelsOf(variables: Variables, environment: Environment): ModelSettings {
  return {
    hub: hubOf(variables, environment),
    embedder: embedderOf(variables),
    tagger: taggerOf(variables.MEMVEIL_TAGGER),
    reranker: variables.MEMVEIL_RERANKER === 'none' ? null : RERANKER_MODEL,
    llm: llmOf(variables),
  };
}

/** HF_ENDPOINT and HF_TOKEN work as they do in Hugging Face's own clients. */
function hubOf(variables: Variables, environment: Environment): ModelSettings['hub'] {
  const [endpoint, token] = ['HF_ENDPOINT', 'HF_TOKEN'].map((name) => environment[name]?.trim() || undefined);
  return {
    modelDir: resolve(variables.MEMVEIL_MODEL_DIR ?? join(cacheFolder(environment), 'memveil', 'models')),
    hubUrl: variables.MEMVEIL_MODEL_HUB ?? endpoint ?? 'https://huggingface.co',
    token,
    offline: variables.MEMVEIL_OFFLINE,
  };
}

function embedderOf(variables: Variables): EmbedderChoice {
  const {
    MEMVEIL_EMBEDDER: kind,
    MEMVEIL_EMBEDDER_URL: url,
    MEMVEIL_EMBEDDER_MODEL: name,
    MEMVEIL_EMBEDDER_DIMENSIONS: dimensions,
    MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE: requestsPerMinute,
  } = variables;
  if (kind === 'none') return { kind };
  if (kind === 'bedrock') {
    const size = TITAN.sizes.find((allowed) => allowed === (dimensions ?? allowed));
    if (!size)
      throw new SetupError(
        `MEMVEIL_EMBEDDER_DIMENSIONS must be one of ${TITAN.sizes.join(', ')} for Bedrock.`,
      );
    return { kind, model: name ?? TITAN.model, dimensions: size, endpoint: url, requestsPerMinute };
  }
  if (kind === 'openai') {
    if (!url)
      throw new SetupError(
        'MEMVEIL_EMBEDDER=openai needs MEMVEIL_EMBEDDER_URL, such as https://api.openai.com/v1.',
      );
    return {
      kind,
      url,
      model: name ?? 'text-embedding-3-small',
      dimensions,
      apiKey: variables.MEMVEIL_EMBEDDER_API_KEY,
      requestsPerMinute,
    };
  }

  if (url)
    throw new SetupError(
      'MEMVEIL_EMBEDDER_URL is set, but the embedder is local. Set MEMVEIL_EMBEDDER=openai to use it.',
    );
  const model = EMBEDDING_MODELS.find((known) => known.name === (name ?? ENCODER.name));
  if (!model) {
    throw new SetupError(
      `MEMVEIL_EMBEDDER_MODEL must be one of: ${EMBEDDING_MODELS.map((known) => known.name).join(', ')}.`,
    );
  }
  if ((dimensions ?? model.dimensions) !== model.dimensions) {
    throw new SetupError(`MEMVEIL_EMBEDDER_DIMENSIONS must be ${model.dimensions} for this model, or unset.`);
  }
  return { kind, model: name === undefined ? undefined : model };
}

function llmOf(variables: Variables): ModelSettings['llm'] {
  const { MEMVEIL_LLM_URL: url, MEMVEIL_LLM_MODEL: model, MEMVEIL_LLM_API_KEY: apiKey } = variables;
  if (url && model) return { url, model, apiKey, timeoutMs: variables.MEMVEIL_LLM_TIMEOUT_SECONDS * 1000 };
  if (url ?? model) throw new SetupError('To use an LLM, set both MEMVEIL_LLM_URL and MEMVEIL_LLM_MODEL.');
  return null;
}

function taggerOf(choice: string): ModelSettings['tagger'] {
  if (choice === 'none') return null;
  if (choice === 'auto') return choice;
  if (choice === BERT_NER.name) return BERT_NER;
  if (existsSync(choice)) return taggerInFolder(resolve(choice));
  throw new SetupError(
    `MEMVEIL_TAGGER must be auto, none, ${BERT_NER.name}, or a folder that contains a model.`,
  );
}

function cacheFolder({ XDG_CACHE_HOME, LOCALAPPDATA }: Environment): string {
  if (XDG_CACHE_HOME) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

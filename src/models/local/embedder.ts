import { MemveilError } from '../../domain/errors.js';
import type { Embedder } from '../embedder.js';
import type { EmbeddingModel, ModelSource } from '../hub/catalog.js';
import type { HubOptions } from '../hub/pull.js';
import type { ModelHost } from './host.js';
import { HostedModel } from './hosted-model.js';

/** The name under which the ledger records a local model. */
export function embedderName({ name }: ModelSource): string {
  return `local:${name}`;
}

/** Sentence embeddings on this machine's processor. */
export function localEmbedder(source: EmbeddingModel, hub: HubOptions, host: ModelHost): Embedder {
  const hosted = new HostedModel(source, hub, host);
  return {
    model: embedderName(source),
    dimensions: source.dimensions,
    englishOnly: source.englishOnly,
    start: (progress) => hosted.start(progress),
    problem: () => hosted.problem,
    close: () => hosted.close(),

    async embed(texts, purpose) {
      if (hosted.problem !== null) throw new MemveilError('unavailable', hosted.problem);
      const read = source.skipsPeople ? texts.map(withoutPeople) : texts;
      return host.call(
        'embed',
        { model: source.name, pooling: source.pooling, texts: read },
        purpose === 'query',
      );
    },
  };
}

function withoutPeople(text: string): string {
  return text.replace(/(?:, | )?\[(?:TEAM_)?PERSON[_\d.]*\](?:['’]s)?/g, '').trim() || text;
}

import { MemveilError } from '../../domain/errors.js';
import type { Embedder } from '../embedder.js';
import type { EmbeddingModel } from '../hub/catalog.js';
import type { HubOptions } from '../hub/pull.js';
import type { ModelHost } from './host.js';
import { HostedModel } from './hosted-model.js';

/** Sentence embeddings on this machine's processor. */
export function localEmbedder(source: EmbeddingModel, hub: HubOptions, host: ModelHost): Embedder {
  const hosted = new HostedModel(source, hub, host);
  return {
    model: `local:${source.name}`,
    dimensions: source.dimensions,
    englishOnly: source.englishOnly,
    start: (progress) => hosted.start(progress),
    problem: () => hosted.problem,
    close: () => hosted.close(),

    async embed(texts, purpose) {
      if (hosted.problem !== null) throw new MemveilError('unavailable', hosted.problem);
      return host.call('embed', { model: source.name, texts }, purpose === 'query');
    },
  };
}

import { itemAt } from '../../platform/lists.js';
import type { HeadEncoder } from '../embedder.js';
import type { EmbeddingModel, ModelSource } from '../hub/catalog.js';
import type { HubOptions } from '../hub/pull.js';
import type { ModelHost } from './host.js';
import { HostedModel } from './hosted-model.js';

/** The name under which the ledger records a local model. */
export function embedderName({ name }: ModelSource): string {
  return `local:${name}`;
}

/** Sentence embeddings on this machine's processor. */
export function localEmbedder(source: EmbeddingModel, hub: HubOptions, host: ModelHost): HeadEncoder {
  const hosted = new HostedModel(source, hub, host);
  const { name: model, pooling, dimensions } = source;
  const embeddable = (text: string): string => (source.skipsPeople ? withoutPeople(text) : text);
  async function encode(texts: readonly string[], urgent: boolean): Promise<Float32Array[]> {
    hosted.requireLoaded();
    return host.call('embed', { model, pooling, dimensions, texts: texts.map(embeddable) }, urgent);
  }

  return {
    model: embedderName(source),
    dimensions,
    englishOnly: source.englishOnly,
    start: (progress) => hosted.start(progress),
    problem: () => hosted.problem,
    hasRun: () => hosted.hasRun,
    close: () => hosted.close(),
    embed: (texts, purpose) => encode(texts, purpose === 'query'),
    stateOf: async (text) => itemAt(await encode([text], true), 0),
    async readTokens(given, { head, withStates = false, urgent = false, asEmbedded = false }) {
      hosted.requireLoaded();
      const texts = given.map((text) => (asEmbedded && typeof text === 'string' ? embeddable(text) : text));
      return host.call('read', { model, pooling, dimensions, texts, head, withStates }, urgent);
    },
  };
}

function withoutPeople(text: string): string {
  return text.replace(/(?:, | )?\[(?:TEAM_)?PERSON[_\d.]*\](?:['’]s)?/g, '').trim() || text;
}

import type { ModelSource } from '../hub/catalog.js';
import type { HubOptions } from '../hub/pull.js';
import type { Reranker } from '../reranker.js';
import type { ModelHost } from './host.js';
import { HostedModel } from './hosted-model.js';

export function localReranker(source: ModelSource, hub: HubOptions, host: ModelHost): Reranker {
  const hosted = new HostedModel(source, hub, host);
  return {
    model: source.name,
    start: (progress) => hosted.start(progress),
    problem: () => hosted.problem,
    close: () => hosted.close(),

    async score(query, texts) {
      hosted.requireLoaded();
      return host.call('rerank', { model: source.name, query, texts }, true);
    },
  };
}

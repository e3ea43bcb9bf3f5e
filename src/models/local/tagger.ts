import { MemveilError } from '../../domain/errors.js';
import type { TaggerModel } from '../hub/catalog.js';
import type { HubOptions } from '../hub/pull.js';
import type { NameTagger } from '../tagger.js';
import type { ModelHost } from './host.js';
import { HostedModel } from './hosted-model.js';

export interface TaggerChoice {
  model: TaggerModel;
  /** The operator named the model, so masking must never go on without it. */
  required: boolean;
}

export function localTagger({ model, required }: TaggerChoice, hub: HubOptions, host: ModelHost): NameTagger {
  const hosted = new HostedModel(model, hub, host);
  return {
    model: model.name,
    multilingual: model.multilingual,
    start: (progress) => hosted.start(progress),
    problem: () => hosted.problem,
    // Once callers have had the model, losing it fails their requests and does not weaken them.
    mayBeSkipped: () => !required && !hosted.hasRun,
    close: () => hosted.close(),

    async tag(sentences, urgent) {
      if (hosted.problem !== null)
        throw new MemveilError(
          'unavailable',
          'The name model is not available, so nothing was masked or stored.',
        );
      return host.call('tag', { model: model.name, sentences }, urgent);
    },
  };
}

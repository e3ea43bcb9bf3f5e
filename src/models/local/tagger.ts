import { builtFile } from '../../platform/built-file.js';
import { MemveilError } from '../../platform/errors.js';
import { itemAt } from '../../platform/lists.js';
import type { HeadEncoder } from '../embedder.js';
import { ENCODER, type TaggerModel } from '../hub/catalog.js';
import type { HubOptions } from '../hub/pull.js';
import type { NameTagger, ValueTagger } from '../tagger.js';
import { taggedWordsIn } from '../value-spans.js';
import type { ModelHost } from './host.js';
import { HostedModel } from './hosted-model.js';

export function headTagger(encoder: HeadEncoder): ValueTagger {
  const head = builtFile('models/trained/values.onnx');
  return {
    model: ENCODER.name,
    start: (progress) => encoder.start(progress),
    problem: () => encoder.problem(),
    // After the model has loaded once, losing it fails requests. Masking does not silently get weaker.
    mayBeSkipped: () => !encoder.hasRun(),
    close: () => encoder.close(),

    async read(texts, urgent) {
      if (encoder.problem() !== null) throw unavailable();
      const passes = await encoder.readTokens(texts, { head, urgent });
      return texts.map(({ text }, i) => taggedWordsIn(text, itemAt(passes, i)));
    },
  };
}

/** Wraps a name model that the operator chose. Masking fails while that model is unavailable. */
export function nameTagger(model: TaggerModel, hub: HubOptions, host: ModelHost): NameTagger {
  const hosted = new HostedModel(model, hub, host);
  return {
    model: model.name,
    multilingual: model.multilingual,
    start: (progress) => hosted.start(progress),
    problem: () => hosted.problem,
    mayBeSkipped: () => false,
    close: () => hosted.close(),

    async tag(sentences, urgent) {
      if (hosted.problem !== null) throw unavailable();
      return host.call('tag', { model: model.name, sentences }, urgent);
    },
  };
}

function unavailable(): MemveilError {
  return new MemveilError(
    'unavailable',
    'The detection model is not available, so nothing was masked or stored.',
  );
}

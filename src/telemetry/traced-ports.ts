/** Makes each call to a store or a model a span, named after the method. Arguments and results are never recorded. */
import { types } from 'node:util';
import type { Models } from '../models/models.js';
import { step, type StepFacts } from '../platform/steps.js';
import type { StoreName } from '../stores/store.js';
import type { Stores } from '../stores/stores.js';

export function tracedStores(stores: Stores): Stores {
  const store = <Name extends StoreName>(name: Name): Stores[Name] =>
    traced(stores[name], name, { 'memveil.adapter': stores[name].adapter });
  return {
    ledger: store('ledger'),
    keys: store('keys'),
    graph: store('graph'),
    vector: store('vector'),
    cache: store('cache'),
  };
}

export function tracedModels(models: Models): Models {
  const { embedder, encoder, tagger, reranker, llm } = models;
  return {
    ...models,
    embedder: embedder && traced(embedder, 'embedder', {}, 'embed'),
    encoder: encoder && traced(encoder, 'encoder', {}, 'embed'),
    reranker: reranker && traced(reranker, 'reranker', {}, 'score'),
    tagger: tagger && traced(tagger, 'tagger', {}, 'read' in tagger ? 'read' : 'tag'),
    llm: llm && traced(llm, 'llm', {}, 'complete'),
  };
}

/** Also wraps nested tables such as `ledger.records`. Every traced method must be async or an async generator. */
function traced<Port extends object>(port: Port, path: string, facts: StepFacts, only?: string): Port {
  return new Proxy(port, {
    get(target, key) {
      const member: unknown = Reflect.get(target, key);
      if (typeof key === 'symbol' || (only !== undefined && key !== only))
        return typeof member === 'function' ? member.bind(target) : member;
      const name = `${path}.${key}`;
      if (typeof member === 'object' && member !== null) return traced(member, name, facts);
      if (typeof member !== 'function') return member;
      const yields: boolean = types.isGeneratorFunction(member);
      return (...input: unknown[]) =>
        yields
          ? eachTraced(name, member.apply(target, input), facts)
          : step(name, async () => member.apply(target, input), { facts });
    },
  });
}

async function* eachTraced<T>(
  name: string,
  items: AsyncGenerator<T, void>,
  facts: StepFacts,
): AsyncGenerator<T> {
  try {
    for (;;) {
      const next = await step(name, () => items.next(), { facts });
      if (next.done) return;
      yield next.value;
    }
  } finally {
    await items.return();
  }
}

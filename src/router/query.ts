import type { KnownValues } from '../detect/known-values/known-values.js';
import type { MaskedText } from '../domain/brands.js';
import type { Embedder } from '../models/embedder.js';
import { readQueryState, type QueryOdds } from '../models/heads.js';
import { isOutage } from '../platform/errors.js';
import { itemAt } from '../platform/lists.js';
import { fromIso, MINUTE } from '../platform/time.js';
import type { Services } from '../services.js';
import type { OpenSpace } from '../vault/spaces.js';
import { orDegraded, type Degraded } from './degraded.js';
import { readQuestion, type Question } from './question.js';
import { detectionFor, type Scope } from './scope.js';

const CACHE_LIFETIME = 10 * MINUTE;
const PLAINLY_HISTORY = 0.8;

export interface QueryInput {
  query: string;
  /** The earlier turns that a follow-up depends on. */
  earlier?: readonly { id: string; text: string }[];
  now?: string | undefined;
  timeZone: string;
}

/** A query, masked and read once for all of a recall's spaces. */
export interface Query {
  /** The ids of the turns that were read as part of the query. They are never results. */
  earlier: ReadonlySet<string>;
  masked: MaskedText;
  questionFor(values: KnownValues): Question;
  /** The query head's odds. Undefined without the encoder. */
  odds(): Promise<QueryOdds | undefined>;
  /** Runs each model once. If the encoder is also the embedder, one pass gives the route and the vector. */
  vectorBy(model: Embedder): Promise<Float32Array>;
  degraded: Set<Degraded>;
}

export async function readQuery(services: Services, scope: Scope, asked: QueryInput): Promise<Query> {
  const { own, team, place } = scope;
  const { query, earlier = [], timeZone } = asked;
  const turns = earlier.map(({ text }) => text);
  const { masked, questionFor } = await readQuestion(query, turns, detectionFor(services, scope), {
    now: fromIso(asked.now) ?? services.clock(),
    timeZone,
  });
  const degraded = new Set<Degraded>();
  // A user's query is never cached in a team's space, because erasing the user would not clear that cache.
  const cachedIn = place.user ? own : team;

  const vectors = new Map<string, Promise<Float32Array>>();
  function vectorBy(model: Embedder): Promise<Float32Array> {
    const vector = vectors.get(model.model) ?? embed(services, model, masked, cachedIn, degraded);
    vectors.set(model.model, vector);
    return vector;
  }

  async function readOdds(): Promise<QueryOdds | undefined> {
    const { encoder, heads } = services;
    if (!encoder || encoder.problem() !== null) return undefined;
    try {
      const odds = readQueryState(heads, await vectorBy(encoder));
      // A word that was masked as an unknown name may be the word that shows what the query is about.
      if (!masked.includes('[PERSON]') || odds.history >= PLAINLY_HISTORY) return odds;
      return readQueryState(heads, await encoder.stateOf([query, ...turns].join('\n')));
    } catch (error) {
      if (isOutage(error)) return undefined;
      throw error;
    }
  }
  let read: ReturnType<Query['odds']> | undefined;
  const odds: Query['odds'] = () => (read ??= readOdds());
  return { earlier: new Set(earlier.map(({ id }) => id)), masked, questionFor, odds, vectorBy, degraded };
}

/**
 * Agents repeat themselves, so a query's vector is cached, sealed. The encoder's vectors are not: it has usually just
 * read the query to mask it, and then answers sooner than a cache.
 */
async function embed(
  services: Services,
  model: Embedder,
  masked: MaskedText,
  space: OpenSpace | null,
  degraded: Set<Degraded>,
): Promise<Float32Array> {
  const make = async (): Promise<Float32Array> => itemAt(await model.embed([masked], 'query'), 0);
  if (!space || model.model === services.encoder?.model) return make();
  const { cache } = services.stores;
  const { id, cipher } = space;
  const key = cipher.blind('query vector', model.model, String(model.dimensions), masked);
  const binding = `query:${key}`;

  const cached = await orDegraded(services, { degraded }, 'cache', async () => {
    const sealed = await cache.get(id, key);
    return sealed && cipher.openVector(binding, sealed);
  });
  if (cached) return cached;
  const vector = await make();
  await orDegraded(services, { degraded }, 'cache', () =>
    cache.set(space, key, cipher.sealVector(binding, vector), CACHE_LIFETIME),
  );
  return vector;
}

/** This folder imports the built code: the loader that runs TypeScript would slow every closure in the source. */
import { openApp, type App } from '../../dist/app.js';
import { Memveil } from '../../dist/client/index.js';
import { inProcessFetch } from '../../dist/http/in-process.js';
import { buildApi } from '../../dist/http/server.js';
import type { Embedder } from '../../dist/models/embedder.js';
import { createModels, type Models } from '../../dist/models/models.js';
import { createLog } from '../../dist/settings/log.js';
import { readSettings } from '../../dist/settings/settings.js';
import { inheritedEnvironment } from '../support/environment.js';
import { timed } from '../support/timing.js';

export type Environment = Record<string, string>;

/** One call that a request made to a model. */
export interface ModelCall {
  ms: number;
  again(): Promise<unknown>;
}

export interface Site {
  app: App;
  /** As `openMemveil` gives it: in this process, and through all of the API's checks. */
  memveil: Memveil;
  /** The model itself, whose calls are not recorded. */
  embedder: Embedder;
  /** The calls that memveil has made to its models since this was last asked. */
  takeModelCalls(): ModelCall[];
}

const KEY = 'the-root-key-of-a-benchmark-in-one-process';

/** Runs `work` on an installation that is open in this process. */
export async function withSite<T>(
  environment: Environment,
  work: (site: Site) => Promise<T>,
  { timers = true } = {},
): Promise<T> {
  const settings = readSettings({ ...inheritedEnvironment(), MEMVEIL_API_KEY: KEY, ...environment });
  const models = createModels(settings.models, Date.now);
  const { embedder } = models;
  if (!embedder) throw new Error('This benchmark needs an embedder.');
  const calls: ModelCall[] = [];
  const app = await openApp(settings, {
    mode: 'create',
    log: createLog(settings),
    models: recording(models, calls),
  });
  try {
    await models.start();
    if (models.problems().length > 0) throw new Error(models.problems().join(' '));
    const fetch = inProcessFetch(await buildApi(app, { rateLimit: 0, concurrency: 0 }));
    const memveil = new Memveil({ url: 'http://embedded', apiKey: KEY, fetch, retries: 0 });
    if (timers) app.startBackground();
    return await work({ app, memveil, embedder, takeModelCalls: () => calls.splice(0) });
  } finally {
    await app.close();
  }
}

function recording({ embedder, encoder, tagger, ...models }: Models, calls: ModelCall[]): Models {
  async function recorded<T>(call: () => Promise<T>): Promise<T> {
    const { result, ms } = await timed(call);
    calls.push({ ms, again: call });
    return result;
  }
  return {
    ...models,
    embedder: embedder && { ...embedder, embed: (...input) => recorded(() => embedder.embed(...input)) },
    encoder: encoder && {
      ...encoder,
      embed: (...input) => recorded(() => encoder.embed(...input)),
      readTokens: (...input) => recorded(() => encoder.readTokens(...input)),
    },
    tagger:
      tagger && 'read' in tagger
        ? { ...tagger, read: (...input) => recorded(() => tagger.read(...input)) }
        : tagger,
  };
}

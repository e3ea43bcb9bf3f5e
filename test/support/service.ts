import { onTestFinished } from 'vitest';
import { openApp, type App } from '../../src/app.js';
import { sweep } from '../../src/forget/sweep.js';
import { buildApi } from '../../src/http/server.js';
import { catchUp } from '../../src/indexing/outbox.js';
import { createModels } from '../../src/models/models.js';
import { MemveilError } from '../../src/platform/errors.js';
import { readSettings } from '../../src/settings/settings.js';
import { clientOver, ROOT_KEY } from './client.js';
import { fakeEmbedder } from './fake-embedder.js';
import { temporaryFolder } from './files.js';
import { MODEL_ENVIRONMENT } from './models.js';
import { storesOf } from './stack.js';

interface Hooks {
  /** Runs before each call to a store, such as "ledger.erasures.begin". It may hold the call up, or fail it. */
  beforeCall?: (call: string) => unknown;
}

export const outage = () => new MemveilError('unavailable', 'The store is down.');

export const START = Date.parse('2026-06-15T12:00:00Z');

/**
 * The whole product in this process, on real stores, with a clock that the test moves and no timers.
 * The embedder is a fake unless `realModels` is set.
 */
export async function startService({
  dataDir = temporaryFolder(),
  environment = {},
  embedder = fakeEmbedder(),
  time = { now: START },
  rebuild = false,
  restore = false,
  realModels = false,
  logging = true,
} = {}) {
  const clock = () => time.now;
  const settings = readSettings({
    ...MODEL_ENVIRONMENT,
    MEMVEIL_DATA_DIR: dataDir,
    MEMVEIL_API_KEY: ROOT_KEY,
    MEMVEIL_RATE_LIMIT: '0',
    MEMVEIL_FAILED_SIGN_INS: '0',
    MEMVEIL_TAGGER: 'none',
    ...(await storesOf(dataDir)),
    ...environment,
  });
  const down = new Set<string>();
  let callsLeft = Infinity;
  let stores;
  const hooks: Hooks = {};
  const logged: string[] = [];
  const write = (fields, message) => logging && logged.push(JSON.stringify({ ...fields, message }));
  const models = createModels(settings.models, clock);

  const app = await openApp(settings, {
    mode: restore ? 'restore' : rebuild ? 'rebuild' : 'create',
    clock,
    log: { debug: write, info: write, warn: write, error: write },
    adaptStores(adapters) {
      stores = adapters;
      return Object.fromEntries(
        Object.entries(adapters).map(([name, store]) => [
          name,
          watched(store, name, hooks, () => callsLeft-- <= 0 || down.has(name)),
        ]),
      );
    },
    models: realModels ? models : { ...models, embedder },
  });
  const close = closer(app, down);
  if (realModels) await models.start();
  const api = await buildApi(app, settings);

  const client = clientOver(async ({ body, ...request }) => {
    const response = await api.inject({ ...request, payload: body } as object);
    return { status: response.statusCode, headers: response.headers, text: response.body };
  });
  return {
    ...client,
    api,
    app,
    services: app.services,
    keyring: app.keyring,
    models,
    stores,
    embedder,
    dataDir,
    time,
    logged,
    /** The names of the stores that are to fail. */
    down,
    /** After so many more calls to any store, all fail, as if the process had died. */
    crashAfter: (calls: number) => void (callsLeft = calls),
    hooks,
    close,
    pass: (ms: number) => void (time.now += ms),
    sweep: () => sweep(app.services),
    catchUp: () => catchUp(app.services),
    spaceOf: async (userId = 'anna') =>
      stores.ledger.spaces.find(await app.services.tenants.user('default', userId)),
  };
}

/** Once it has closed the app it lets go of it, since a long test starts thousands. */
function closer(app: App | undefined, down: Set<string>) {
  let closing: Promise<void> | undefined;
  const close = () => {
    down.clear();
    // The stack of an error from closing would keep the app too.
    closing ??= app.close().finally(() => (closing = Promise.resolve()));
    app = undefined;
    return closing;
  };
  onTestFinished(() => app && close());
  return close;
}

function watched(store: object, path: string, hooks: Hooks, isDown: () => boolean) {
  return new Proxy(store, {
    get(target, name) {
      const [member, call] = [target[name], `${path}.${String(name)}`];
      if (typeof member === 'object') return watched(member, call, hooks, isDown);
      if (typeof member !== 'function' || name === 'close') return member;
      if (member.constructor.name === 'AsyncGeneratorFunction') return member;
      return async (...input) => {
        if (isDown()) throw outage();
        if (hooks.beforeCall) await hooks.beforeCall(call);
        return member.apply(target, input);
      };
    },
  });
}

/** Holds up the next such call until `release`. `reached` resolves once it is held. */
export function holdNext({ hooks }: { hooks: Hooks }, wanted: string) {
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const reached = new Promise<void>((resolve) => {
    hooks.beforeCall = (call) => {
      if (call !== wanted) return undefined;
      hooks.beforeCall = undefined;
      resolve();
      return released;
    };
  });
  return { reached, release };
}

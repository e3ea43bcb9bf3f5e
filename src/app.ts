import { randomUUID } from 'node:crypto';
import { AuditTrail } from './audit/trail.js';
import { authenticator, type Authenticate } from './auth/authenticate.js';
import { MemveilError, SetupError } from './domain/errors.js';
import { errorFields, type Log } from './domain/log.js';
import { repeat, type Repeating } from './domain/repeat.js';
import { SECOND, type Clock } from './domain/time.js';
import { resumeErasures } from './forget/erase.js';
import { replayJournal } from './forget/replay.js';
import { sweep } from './forget/sweep.js';
import { checkEmbedderAtStart } from './memory/embedder-record.js';
import { extractWithLlm } from './memory/facts/llm-facts.js';
import { catchUp } from './memory/indexing.js';
import { createModels, type Models } from './models/models.js';
import { trainClassifier } from './router/intent.js';
import { KeywordIndexes } from './router/keyword-indexes.js';
import type { RouterParts } from './router/parts.js';
import { WEIGHTS } from './router/ranking.js';
import type { Settings } from './settings.js';
import { inspectInstallation, prepareStores } from './stores/installation.js';
import { closeStores, createStores, type Stores } from './stores/stores.js';
import { Keyring } from './vault/keys/keyring.js';
import { Masters } from './vault/keys/masters.js';
import { openSigner } from './vault/keys/signer.js';
import { Spaces } from './vault/spaces.js';
import { Tenants } from './vault/tenants.js';

export interface App {
  parts: RouterParts;
  keyring: Keyring;
  authenticate: Authenticate;
  /** Not started yet: a command that needs no model loads none. */
  models: Models;
  /** Starts the timers of a server: the outbox, open erasures, the audit batch and the sweeper. */
  startBackground(): void;
  close(): Promise<void>;
}

export interface AppOptions {
  log: Log;
  /** `create` sets up a new installation where there is none. `rebuild` tolerates lost indexes and a new embedder. */
  mode: 'create' | 'existing' | 'rebuild';
  clock?: Clock;
  /** In place of those that the settings name. */
  stores?: Stores;
  models?: Models;
}

/** The one place where settings become parts. Every check comes before the first change on disk. */
export async function openApp(settings: Settings, options: AppOptions): Promise<App> {
  const { log, mode, clock = Date.now } = options;
  const { stores = createStores(settings.dataDir, clock), models = createModels(settings.models, clock) } =
    options;
  const keyring = new Keyring(stores.keys, new Masters(settings.masters), clock);
  let parts: RouterParts;
  try {
    parts = await assemble(settings, keyring, { log, mode, clock, stores, models });
  } catch (error) {
    await closeStores(stores);
    throw error instanceof MemveilError ? new SetupError(`${error.message} (in ${settings.dataDir})`) : error;
  }

  let timers: Repeating[] = [];
  return {
    parts,
    models,
    keyring,
    authenticate: authenticator(parts, settings.auth),
    startBackground() {
      timers = backgroundJobs(parts, settings);
    },
    async close() {
      // The models go first, so that a job which waits for one ends at once.
      await Promise.all([...timers.map((timer) => timer.stop()), models.close()]);
      await parts.audit.flush().finally(() => closeStores(stores));
    },
  };
}

async function assemble(
  settings: Settings,
  keyring: Keyring,
  { log, mode, clock, stores, models }: Required<AppOptions>,
): Promise<RouterParts> {
  const { id, established } = await inspectInstallation(stores, { rebuilding: mode === 'rebuild' });
  if (!established && mode !== 'create') {
    throw new SetupError(
      `There is no memveil data in ${settings.dataDir}. Set MEMVEIL_DATA_DIR, or run "memveil serve" first.`,
    );
  }
  if (established) await keyring.checkMasters();
  else await keyring.masters.first();
  if (established && mode === 'create' && models.embedder)
    await checkEmbedderAtStart(stores.ledger, models.embedder);

  const installation = await prepareStores(stores, id ?? randomUUID());
  const spaces = new Spaces(stores, keyring, settings.policies, clock);
  const keywords = new KeywordIndexes(stores.ledger);
  spaces.onKeyDestroyed((space) => keywords.forget(space));
  const parts: RouterParts = {
    stores,
    spaces,
    keywords,
    clock,
    log,
    tenants: new Tenants(keyring, stores.ledger),
    signer: await openSigner(stores.keys, keyring, installation),
    audit: new AuditTrail(stores.ledger.audit),
    embedder: models.embedder,
    tagger: models.tagger,
    llm: models.llm,
    weights: WEIGHTS,
    policies: settings.policies,
    classify: trainClassifier(),
  };
  await replayJournal(parts, Infinity);
  return parts;
}

function backgroundJobs(parts: RouterParts, { sweepSeconds }: Settings): Repeating[] {
  const { log } = parts;
  const every = (
    seconds: number,
    job: string,
    task: (stopping: AbortSignal) => Promise<unknown>,
  ): Repeating =>
    repeat(seconds * SECOND, task, (error) =>
      log.warn({ ...errorFields(error), job }, 'a background job failed, and will run again'),
    );

  const timers = [
    every(0.25, 'audit', () => parts.audit.flush()),
    every(1, 'outbox', (stopping) => catchUp(parts, { stopping })),
    every(1, 'llm', (stopping) => extractWithLlm(parts, stopping)),
    every(2, 'erasures', () => resumeErasures(parts)),
  ];
  if (sweepSeconds === 0) return timers;
  const sweeper = every(sweepSeconds, 'sweep', async (stopping) => {
    const { removed } = await sweep(parts, stopping);
    if (Object.values(removed).some((count) => count > 0)) log.info({ ...removed }, 'swept');
  });
  return [...timers, sweeper];
}

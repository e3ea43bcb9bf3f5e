import { randomUUID } from 'node:crypto';
import { RecallCounts } from './audit/recall-counts.js';
import { AuditTrail } from './audit/trail.js';
import { authenticator, type Authenticate } from './auth/authenticate.js';
import { consolidateDue } from './consolidation/consolidate.js';
import { INDEXES } from './domain/records.js';
import { extractWithLlm } from './facts/llm-facts.js';
import { resumeCases } from './forget/deletion/advance-case.js';
import { resumeErasures } from './forget/erasure/resume.js';
import { checkJournalIsWhole, replayJournal } from './forget/restore/replay.js';
import { sweep } from './forget/sweep.js';
import { checkEmbedderAtStart, measuredSize, recordedEmbedder } from './indexing/embedder-record.js';
import { KeywordIndexes } from './indexing/keywords/keyword-indexes.js';
import { writeDueSegments } from './indexing/keywords/write-segments.js';
import { catchUp } from './indexing/outbox.js';
import { updatePeopleIndex } from './indexing/people/update-index.js';
import { loadHeads } from './models/heads.js';
import { DEFAULT_VECTOR_SIZE } from './models/hub/catalog.js';
import { createModels, type Models } from './models/models.js';
import { ifDown, MemveilError, safeMessage, SetupError } from './platform/errors.js';
import { errorFields, type Log } from './platform/log.js';
import { repeat, type Repeating } from './platform/repeat.js';
import { SECOND, type Clock } from './platform/time.js';
import { trainClassifier } from './router/intent.js';
import { Profiles } from './router/profile.js';
import { loadRanker } from './router/ranking/ranker.js';
import type { Services } from './services.js';
import { readPolicies } from './settings/policy-file.js';
import type { Settings } from './settings/settings.js';
import { checkNoRestoreIsOpen } from './stores/backup.js';
import { checkedIndex, type CheckedStores } from './stores/index-stamps.js';
import { checkFaults, inspectInstallation, prepareStores } from './stores/installation.js';
import { flushJournal } from './stores/journaling.js';
import { checkNothingToMove } from './stores/move.js';
import { closeStores, createStores, type Stores } from './stores/stores.js';
import { Faults } from './telemetry/faults.js';
import { openTelemetry, type Telemetry } from './telemetry/telemetry.js';
import { AllowLists } from './vault/allow-lists.js';
import { Keyring } from './vault/keys/keyring.js';
import { Masters } from './vault/keys/masters.js';
import { openSigner } from './vault/keys/signer.js';
import { Spaces } from './vault/spaces.js';
import { Tenants } from './vault/tenants.js';
import { sendWebhooks } from './webhooks/send.js';

export interface App {
  services: Services;
  keyring: Keyring;
  authenticate: Authenticate;
  telemetry: Telemetry;
  /** Not started yet: a command that needs no model loads none. */
  models: Models;
  /** Starts a server's background jobs, such as the outbox, open erasures, audit batches and the sweeper. */
  startBackground(): void;
  /** Reloads the policy file. If the file is invalid, this throws and the old policies stay in force. */
  reloadPolicies(): void;
  close(): Promise<void>;
}

export interface AppOptions {
  log: Log;
  /**
   * `create` sets up a new installation where there is none. `rebuild` tolerates lost indexes and a new embedder.
   * `restore` does too, and leaves replaying the journal to its caller.
   */
  mode: 'create' | 'existing' | 'rebuild' | 'restore';
  clock?: Clock;
  /** Overrides the models that the settings name. */
  models?: Models;
  adaptStores?: (stores: Stores) => Stores;
}

/** The one place where settings become services. Every check comes before the first change on disk. */
export async function openApp(settings: Settings, options: AppOptions): Promise<App> {
  const { log, mode, clock = Date.now } = options;
  const { models = createModels(settings.models, clock), adaptStores = (stores) => stores } = options;
  const telemetry = await openTelemetry(settings.telemetry, log);
  const adapters = telemetry.watchStores(
    adaptStores(createStores(settings.stores, { clock, log, vectorSize: () => vectorSizeOf(models) })),
  );
  const stores = {
    ...adapters,
    graph: checkedIndex(adapters, 'graph'),
    vector: checkedIndex(adapters, 'vector'),
  };
  const keyring = new Keyring(stores.keys, new Masters(settings.masters), clock);
  let services: Services;
  let { policies } = settings;
  try {
    const counted = { ...settings, policies: telemetry.metrics.counting((tenant) => policies(tenant)) };
    services = await assemble(counted, keyring, {
      log,
      mode,
      clock,
      stores,
      models,
      telemetry,
    });
  } catch (error) {
    await closeStores(stores);
    throw error instanceof MemveilError ? new SetupError(error.message) : error;
  }

  let timers: Repeating[] = [];
  return {
    services,
    models,
    keyring,
    telemetry,
    authenticate: authenticator(services, settings.auth),
    startBackground() {
      timers = backgroundJobs(services, async () => {
        if (models.follow(await recordedEmbedder(stores.ledger)))
          services.embedder = telemetry.watchModels(models).embedder;
      });
    },
    reloadPolicies() {
      policies = readPolicies(settings.policyFile);
    },
    async close() {
      // The models close together with the timers, so that a job which waits for a model ends at once.
      await Promise.all([...timers.map((timer) => timer.stop()), models.close()]);
      await services.recallCounts.flush().catch(ifDown(null));
      await services.audit
        .flush()
        .finally(() => Promise.all([closeStores(stores), telemetry.tracing?.close()]));
    },
  };
}

/** Only the stores, for a command that must work when the installation cannot be opened. Creates nothing on disk. */
export function storesFor(settings: Settings, log: Log): Stores {
  return createStores(settings.stores, { clock: Date.now, log, vectorSize: async () => DEFAULT_VECTOR_SIZE });
}

async function assemble(
  settings: Settings,
  keyring: Keyring,
  options: Required<Omit<AppOptions, 'adaptStores'>> & { stores: CheckedStores; telemetry: Telemetry },
): Promise<Services> {
  const { log, mode, clock, stores, telemetry } = options;
  checkNoRestoreIsOpen(settings.stores);
  const found = await inspectInstallation(stores);
  checkFaults(found, { rebuilding: mode === 'rebuild' || mode === 'restore' });
  const { id, established } = found;
  if (!established && mode !== 'create') {
    const [place, variable] = settings.stores.urls.keys
      ? [stores.keys.location, 'MEMVEIL_KEYS_URL']
      : [settings.stores.dataDir, 'MEMVEIL_DATA_DIR'];
    throw new SetupError(
      `There is no memveil data in ${place}. Set ${variable}, or run "memveil serve" first.`,
    );
  }
  if (!established) checkNothingToMove(settings.stores);
  if (established) await keyring.checkMasters();
  else await keyring.masters.first();
  options.models.follow(established ? await recordedEmbedder(stores.ledger) : undefined);
  const models = telemetry.watchModels(options.models);
  if (established && mode === 'create' && models.embedder)
    await checkEmbedderAtStart(stores.ledger, models.embedder);

  const installation = await prepareStores(stores, found, id ?? randomUUID());
  const tenants = new Tenants(keyring, stores.ledger);
  const allowLists = new AllowLists(stores.ledger, tenants, settings.policies, clock);
  const spaces = new Spaces(stores, keyring, allowLists, clock);
  const keywords = new KeywordIndexes(stores.ledger);
  spaces.onKeyDestroyed((space) => keywords.forget(space));
  const faults = new Faults(clock);
  const services: Services = {
    stores,
    spaces,
    keywords,
    clock,
    log,
    tenants,
    allowLists,
    signer: await openSigner(stores.keys, keyring, installation),
    audit: new AuditTrail(stores.ledger.audit),
    recallCounts: new RecallCounts(stores.ledger.statistics),
    faults,
    sweepSeconds: settings.sweepSeconds,
    embedder: models.embedder,
    encoder: models.encoder,
    heads: loadHeads(),
    tagger: models.tagger,
    reranker: models.reranker,
    llm: models.llm && faults.watchLlm(models.llm),
    profiles: new Profiles(stores.ledger, keywords),
    ranker: loadRanker(),
    policies: settings.policies,
    webhooks: settings.webhooks,
    classify: trainClassifier(),
  };
  await checkJournalIsWhole(stores);
  if (mode !== 'restore') await replayJournal(services, Infinity);
  return services;
}

/** With no embedder, a vector store is sized for the default embedder. */
async function vectorSizeOf({ embedder }: Models): Promise<number> {
  return embedder ? (embedder.dimensions ?? measuredSize(embedder)) : DEFAULT_VECTOR_SIZE;
}

/** `followEmbedder` keeps a server working when `reindex` switches the installation to another local model. */
function backgroundJobs(services: Services, followEmbedder: () => Promise<void>): Repeating[] {
  const { log, faults, sweepSeconds } = services;

  /** A job that keeps failing in the same way is logged once. */
  function every(seconds: number, job: string, task: (stopping: AbortSignal) => Promise<unknown>): Repeating {
    let lastFailure: string | undefined;
    return repeat(
      seconds * SECOND,
      (stopping) => task(stopping).then(() => (lastFailure = undefined)),
      (error) => {
        if (safeMessage(error) !== lastFailure)
          log.warn({ ...errorFields(error), job }, 'a background job failed, and will run again');
        lastFailure = safeMessage(error);
      },
    );
  }

  const timers = [
    every(0.25, 'audit', () => services.audit.flush()),
    every(5, 'recall counts', () => services.recallCounts.flush()),
    ...INDEXES.map((index) =>
      every(1, `${index} outbox`, async (stopping) => {
        const problem = await catchUp(services, { indexes: [index], stopping });
        if (problem !== null && !stopping.aborted) throw new MemveilError('unavailable', problem);
      }),
    ),
    every(1, 'embedder', followEmbedder),
    every(1, 'llm', (stopping) => extractWithLlm(services, stopping)),
    every(2, 'journal', () => flushJournal(services.stores)),
    every(2, 'erasures', (stopping) => resumeErasures(services, () => !stopping.aborted)),
    every(2, 'deletions', (stopping) => resumeCases(services, () => !stopping.aborted)),
    every(5, 'people index', (stopping) => updatePeopleIndex(services, { stopping })),
    every(5, 'keyword segments', (stopping) => writeDueSegments(services, stopping)),
    ...services.webhooks.map((endpoint) =>
      every(1, 'webhooks', (stopping) => sendWebhooks(services, endpoint, stopping)),
    ),
  ];
  if (sweepSeconds === 0) return timers;
  const sweeper = every(sweepSeconds, 'sweep', async (stopping) => {
    const { removed, summaries, behind } = await faults.watch('sweep', sweep(services, stopping));
    const counts = { ...removed, summaries, recordsBehind: behind.records, secondsBehind: behind.seconds };
    if (Object.values(counts).some((count) => count > 0)) log.info(counts, 'swept');
  });
  return [
    ...timers,
    sweeper,
    every(sweepSeconds, 'consolidation', (stopping) => consolidateDue(services, stopping)),
  ];
}

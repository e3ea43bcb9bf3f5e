import { existsSync } from 'node:fs';
import { storesFor } from '../app.js';
import { checkEmbedderAtStart, measuredSize, recordedEmbedder } from '../indexing/embedder-record.js';
import { EMBEDDING_MODELS, ENCODER } from '../models/hub/catalog.js';
import { isPulled } from '../models/hub/pull.js';
import { embedderName } from '../models/local/embedder.js';
import { createModels, localModels, type Models } from '../models/models.js';
import { safeMessage } from '../platform/errors.js';
import type { Settings } from '../settings/settings.js';
import { tlsOptions } from '../settings/tls.js';
import { inspectInstallation, type Installation } from '../stores/installation.js';
import { filesLeftBehind } from '../stores/move.js';
import { STORE_NAMES, type StoreName } from '../stores/store.js';
import { closeStores, type Stores } from '../stores/stores.js';
import { Keyring } from '../vault/keys/keyring.js';
import { Masters } from '../vault/keys/masters.js';
import { warningsAbout } from './warnings.js';

export interface Finding {
  name: string;
  using: string;
  state: 'up' | 'new' | 'off' | 'behind' | 'stale' | 'down' | 'unusable';
  fix: string | null;
}

export interface Checkup {
  /** A server would start with these settings, and no part would stay degraded. */
  healthy: boolean;
  parts: Finding[];
  warnings: string[];
}

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

/** Checks everything that a server needs. A fault does not stop the other checks, and nothing is changed. */
export async function checkUp(settings: Settings): Promise<Checkup> {
  const { tls } = settings;
  const models = createModels(settings.models, Date.now);
  const stores = storesFor(settings, SILENT);
  try {
    const installation = await inspectInstallation(stores);
    const isReadable = installation.established && !installation.faults.has('ledger');
    const followed = models.follow(isReadable ? await recordedEmbedder(stores.ledger) : undefined);
    const parts = await Promise.all([
      ...STORE_NAMES.map((name) => storeFinding(stores, name, installation, models)),
      masterKeyFinding(settings, stores, installation),
      ...modelFindings(settings, models, isReadable ? stores : null),
      ...(tls ? [findingOf('tls', tls.certFile, async () => tlsOptions(tls))] : []),
    ]);
    return {
      healthy: parts.every(({ state }) => ['up', 'new', 'off', 'behind'].includes(state)),
      parts,
      warnings: [
        ...warningsAbout(settings),
        ...(followed ? [howToMove(followed.model)] : []),
        ...filesLeftBehind(settings.stores).map(
          (file) =>
            `${file} is not in use, so no erasure reaches it. Delete the file once its data has been moved.`,
        ),
      ],
    };
  } finally {
    await Promise.all([closeStores(stores), models.close()]);
  }
}

function howToMove(model: string): string {
  return (
    `This installation keeps its embedder, ${model}. The default, ${ENCODER.name}, recalls better and across languages. ` +
    'To switch, run "memveil models pull" and then "memveil reindex --only vector". Servers may keep running.'
  );
}

async function findingOf(name: string, using: string, check: () => Promise<unknown>): Promise<Finding> {
  try {
    await check();
    return { name, using, state: 'up', fix: null };
  } catch (error) {
    return { name, using, state: 'down', fix: safeMessage(error) };
  }
}

async function storeFinding(
  stores: Stores,
  name: StoreName,
  { established, faults }: Installation,
  { embedder }: Models,
): Promise<Finding> {
  const using = `${stores[name].adapter}, ${stores[name].location}`;
  if (name === 'cache') return findingOf(name, using, () => stores.cache.ping());
  const fault = faults.get(name);
  if (fault) return { name, using, state: fault.kind, fix: fault.message };
  if (!established && (await stores[name].inspect()) === null)
    return {
      name,
      using,
      state: 'new',
      fix: 'The store is empty. "memveil serve" sets up a new installation; "memveil move" copies in an embedded one.',
    };

  const { outbox } = stores.ledger;
  const hasOutbox =
    established && !faults.has('ledger') && (name === 'graph' || (name === 'vector' && embedder));
  if (!hasOutbox || !(await outbox.behind(null, Date.now())).includes(name))
    return { name, using, state: 'up', fix: null };
  const fix = `${await outbox.size(name)} records are waiting to be indexed. A running server catches up by itself, or logs why it cannot.`;
  return { name, using, state: 'behind', fix };
}

async function masterKeyFinding(
  { masters }: Settings,
  stores: Stores,
  { established }: Installation,
): Promise<Finding> {
  const { current } = masters;
  const using =
    'file' in current
      ? current.file
      : 'kmsKeyId' in current
        ? `kms:${current.kmsKeyId}`
        : 'MEMVEIL_MASTER_KEY';
  const keyring = new Keyring(stores.keys, new Masters(masters), Date.now);
  if (!established && 'file' in current && current.isDefault && !existsSync(current.file))
    return { name: 'master key', using, state: 'new', fix: 'The first start creates the key.' };
  return findingOf('master key', using, async () => {
    if (!established) return keyring.masters.first();
    await keyring.checkMasters();
    return Promise.all((await stores.keys.list('signing')).map((key) => keyring.unwrap(key)));
  });
}

/** A local model is only looked for on disk, not loaded. A remote embedder is sent one fixed word. */
function modelFindings(
  settings: Settings,
  { embedder, encoder, tagger, reranker }: Models,
  stores: Stores | null,
): Promise<Finding>[] {
  const { hub } = settings.models;
  const absent = [...localModels(settings.models), ...EMBEDDING_MODELS].filter(
    (model) => !isPulled(model, hub),
  );
  const models = {
    embedder,
    tagger,
    ...(encoder && encoder !== embedder && { encoder }),
    ...(reranker && { reranker }),
  };
  return Object.entries(models).map(async ([name, model]): Promise<Finding> => {
    if (!model) return { name, using: 'none', state: 'off', fix: null };
    const finding = await findingOf(name, model.model, async () => {
      if (model !== embedder) return;
      if (stores) await checkEmbedderAtStart(stores.ledger, embedder);
      if (settings.models.embedder.kind !== 'local') await measuredSize(embedder);
    });
    const source = absent.find((known) => [known.name, embedderName(known)].includes(model.model));
    if (finding.state !== 'up' || !source) return finding;

    const naming = model === embedder && source !== ENCODER ? `MEMVEIL_EMBEDDER_MODEL=${source.name} ` : '';
    const fix = `The model is not in ${hub.modelDir}. Run "${naming}memveil models pull"${hub.offline ? ' where the hub can be reached' : ', or let the server download it'}.`;
    if (name === 'encoder')
      return { ...finding, state: 'off', fix: `${fix} Until then, rules route the queries.` };
    return { ...finding, state: hub.offline ? 'down' : 'new', fix };
  });
}

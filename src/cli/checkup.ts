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
  /** A server would start on these settings, with nothing degraded for good. */
  healthy: boolean;
  parts: Finding[];
  warnings: string[];
}

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

/** Looks at everything that a server needs, goes on past each fault, and changes nothing. */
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
      ...(tls ? [trying('tls', tls.certFile, async () => tlsOptions(tls))] : []),
    ]);
    return {
      healthy: parts.every(({ state }) => ['up', 'new', 'off', 'behind'].includes(state)),
      parts,
      warnings: [
        ...warningsAbout(settings),
        ...(followed ? [howToMove(followed.model)] : []),
        ...filesLeftBehind(settings.stores).map(
          (file) => `${file} is not in use, so no erasure reaches it. Delete it once it has been moved.`,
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
    'To move, run "memveil models pull" and then "memveil reindex --only vector". Servers may keep running.'
  );
}

async function trying(name: string, using: string, check: () => Promise<unknown>): Promise<Finding> {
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
  if (name === 'cache') return trying(name, using, () => stores.cache.ping());
  const fault = faults.get(name);
  if (fault) return { name, using, state: fault.kind, fix: fault.message };
  if (!established && (await stores[name].inspect()) === null)
    return {
      name,
      using,
      state: 'new',
      fix: 'It is empty. "memveil serve" sets up a new installation; "memveil move" brings an embedded one.',
    };

  const { outbox } = stores.ledger;
  const hasOutbox =
    established && !faults.has('ledger') && (name === 'graph' || (name === 'vector' && embedder));
  if (!hasOutbox || !(await outbox.behind(null, Date.now())).includes(name))
    return { name, using, state: 'up', fix: null };
  const fix = `${await outbox.size(name)} records wait for it. A running server catches up by itself, and its log says why if it cannot.`;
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
    return { name: 'master key', using, state: 'new', fix: 'A first start makes it.' };
  return trying('master key', using, async () => {
    if (!established) return keyring.masters.first();
    await keyring.checkMasters();
    return Promise.all((await stores.keys.list('signing')).map((key) => keyring.unwrap(key)));
  });
}

/** A local model is looked for and not loaded. An embedder that is a service is sent one fixed word. */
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
    const finding = await trying(name, model.model, async () => {
      if (model !== embedder) return;
      if (stores) await checkEmbedderAtStart(stores.ledger, embedder);
      if (settings.models.embedder.kind !== 'local') await measuredSize(embedder);
    });
    const source = absent.find((known) => [known.name, embedderName(known)].includes(model.model));
    if (finding.state !== 'up' || !source) return finding;

    const naming = model === embedder && source !== ENCODER ? `MEMVEIL_EMBEDDER_MODEL=${source.name} ` : '';
    const fix = `It is not in ${hub.modelDir}. Run "${naming}memveil models pull"${hub.offline ? ' where the hub can be reached' : ', or let the server download it'}.`;
    if (name === 'encoder')
      return { ...finding, state: 'off', fix: `${fix} Until then, rules route the queries.` };
    return { ...finding, state: hub.offline ? 'down' : 'new', fix };
  });
}

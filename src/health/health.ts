import { basename } from 'node:path';
import type { Part, Readiness } from '../contract/health.js';
import { isSkipped } from '../detect/detector.js';
import type { IndexName } from '../domain/records.js';
import { isInUse } from '../indexing/outbox.js';
import { ifDown, safeMessage } from '../platform/errors.js';
import { toIso } from '../platform/time.js';
import type { Services } from '../services.js';
import { Outage } from '../stores/remote.js';
import { STORE_NAMES, type StoreName } from '../stores/store.js';

const CATCHING_UP = "The index catches up by itself. If it does not, the server's log says why.";
const SEE_THE_LOG =
  'The server retries the model by itself. The server\'s log and "memveil doctor" say why it is down.';

/** Ready while the ledger and the key store answer. The report is public, so it names no host, path or credential. */
export async function readiness(services: Services): Promise<Readiness> {
  const { embedder, tagger, reranker } = services;
  const behind = services.stores.ledger.outbox
    .behind(null, services.clock())
    .then((indexes) => indexes.filter((index) => isInUse(services, index)), ifDown<IndexName[]>([]));
  const stores = await Promise.all(STORE_NAMES.map((name) => storeState(services, name, behind)));
  const models = [
    modelState('embedder', embedder?.model ?? 'none', embedder),
    modelState('tagger', tagger && !isSkipped(tagger) ? basename(tagger.model) : 'rules', tagger),
    ...(reranker ? [modelState('reranker', basename(reranker.model), reranker)] : []),
  ];

  const degraded = stores
    .filter(({ name, state }) => state !== 'up' || (name === 'vector' && embedder?.problem()))
    .map(({ name }) => name);
  if (tagger?.problem()) degraded.push('tagger');
  const unavailable = degraded.includes('ledger') || degraded.includes('keys');
  return {
    status: unavailable ? 'unavailable' : degraded.length > 0 ? 'degraded' : 'ready',
    degraded,
    parts: [...stores, ...models].map((part) => dated(services, part)),
  };
}

function dated({ faults }: Services, part: Part): Part {
  const fault = faults.note(part.name, part.fix);
  return fault ? { ...part, since: part.since ?? toIso(fault.since) } : part;
}

async function storeState(
  { stores, clock }: Services,
  name: StoreName,
  behind: Promise<IndexName[]>,
): Promise<Part> {
  const part = { name, using: stores[name].adapter };
  try {
    await stores[name].ping();
  } catch (error) {
    const fix = safeMessage(error).replaceAll(stores[name].location, 'It');
    return { ...part, state: 'down', fix, since: error instanceof Outage ? toIso(error.since) : undefined };
  }
  const index = (await behind).find((other) => other === name);
  if (!index) return { ...part, state: 'up', fix: null };
  const backlog = await stores.ledger.outbox.backlog(index, clock()).catch(ifDown(null));
  return { ...part, state: 'behind', fix: CATCHING_UP, since: toIso(backlog?.since ?? null) ?? undefined };
}

function modelState(name: string, using: string, model: { problem(): string | null } | null): Part {
  if (model?.problem()) return { name, using, state: 'down', fix: SEE_THE_LOG };
  return { name, using, state: model ? 'up' : 'off', fix: null };
}

import { basename } from 'node:path';
import type { Readiness, Status } from '../contract/health.js';
import { isSkipped } from '../detect/detector.js';
import type { Caller } from '../domain/access.js';
import { isInUse, targetsInUse } from '../indexing/outbox.js';
import { ifDown, safeMessage } from '../platform/errors.js';
import { toIso } from '../platform/time.js';
import type { Services } from '../services.js';
import { sweptAt } from '../stores/ledger/marks.js';
import type { Backlog } from '../stores/ledger/port.js';
import { STORE_NAMES, type StoreName } from '../stores/store.js';

type Part = Readiness['parts'][number];

const CATCHING_UP = "The index catches up by itself. If it does not, the server's log says why.";
const SEE_THE_LOG =
  'The server retries the model by itself. The server\'s log and "memveil doctor" say why it is down.';

/** Ready while the ledger and the key store answer. The report is public, so it names no host, path or credential. */
export async function readiness(services: Services): Promise<Readiness> {
  const { embedder, tagger, reranker } = services;
  const behind = services.stores.ledger.outbox
    .behind(null, services.clock())
    .then((indexes) => indexes.filter((index) => isInUse(services, index)), ifDown<string[]>([]));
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
    parts: [...stores, ...models],
  };
}

/** The backlogs of the background jobs. */
export async function statusFor(services: Services, { root }: Caller): Promise<Status> {
  const { ledger } = services.stores;
  const now = services.clock();
  const shown = ({ count, since }: Backlog): Omit<Status['sweeper'], 'lastRunAt'> => ({
    count: root ? count : null,
    since: toIso(since),
  });
  return {
    outbox: await Promise.all(
      targetsInUse(services).map(async (target) => ({
        target,
        ...shown(await ledger.outbox.backlog(target, now)),
      })),
    ),
    sweeper: { ...shown(await ledger.records.backlog(now)), lastRunAt: toIso(await sweptAt(ledger)) },
  };
}

async function storeState({ stores }: Services, name: StoreName, behind: Promise<string[]>): Promise<Part> {
  const part = { name, using: stores[name].adapter };
  try {
    await stores[name].ping();
  } catch (error) {
    return { ...part, state: 'down', fix: safeMessage(error).replaceAll(stores[name].location, 'It') };
  }
  return (await behind).includes(name)
    ? { ...part, state: 'behind', fix: CATCHING_UP }
    : { ...part, state: 'up', fix: null };
}

function modelState(name: string, using: string, model: { problem(): string | null } | null): Part {
  if (model?.problem()) return { name, using, state: 'down', fix: SEE_THE_LOG };
  return { name, using, state: model ? 'up' : 'off', fix: null };
}

import { basename } from 'node:path';
import type { Readiness } from '../contract/health.js';
import { STORE_NAMES } from '../stores/stores.js';
import { isInUse } from '../memory/indexing.js';
import { isSkipped } from '../vault/detect/detector.js';
import type { RouterParts } from './parts.js';

type Part = Readiness['parts'][number];

/** Ready while the ledger and the key store answer. Open to all, so it gives names and states, and no reasons. */
export async function readiness(parts: RouterParts): Promise<Readiness> {
  const { stores, embedder } = parts;
  const behind = await stores.ledger.outbox.behind(null, parts.clock()).catch(() => []);
  const late = new Set<string>(behind.filter((index) => isInUse(parts, index)));

  const states = await Promise.all(
    STORE_NAMES.map(async (name): Promise<Part> => {
      const up = await stores[name].ping().then(
        () => true,
        () => false,
      );
      return { name, using: stores[name].adapter, state: !up ? 'down' : late.has(name) ? 'behind' : 'up' };
    }),
  );
  const embedderDown = Boolean(embedder?.problem());
  const degraded = states
    .filter(({ name, state }) => state !== 'up' || (name === 'vector' && embedderDown))
    .map(({ name }) => name);
  states.push({
    name: 'embedder',
    using: embedder?.model ?? 'none',
    state: !embedder ? 'off' : embedderDown ? 'down' : 'up',
  });

  const { tagger } = parts;
  const taggerDown = Boolean(tagger?.problem());
  if (taggerDown) degraded.push('tagger');
  states.push({
    name: 'tagger',
    using: tagger && !isSkipped(tagger) ? basename(tagger.model) : 'rules',
    state: !tagger ? 'off' : taggerDown ? 'down' : 'up',
  });

  const unavailable = degraded.includes('ledger') || degraded.includes('keys');
  return {
    status: unavailable ? 'unavailable' : degraded.length > 0 ? 'degraded' : 'ready',
    degraded,
    parts: states,
  };
}

import type { Progress } from '../domain/progress.js';
import { clearEmbedderRecord } from './embedder-record.js';
import { catchUp } from './indexing.js';
import type { MemoryParts } from './parts.js';

/** Set from when the indexes have been emptied until they are full again. */
const REBUILDING = 'rebuilding-for';

/** Rebuilds the graph and the vectors from the ledger. Run again after a break, it goes on where it stopped. */
export async function reindex(
  parts: MemoryParts,
  progress: Progress,
): Promise<{ indexed: number; remaining: number }> {
  const { ledger, graph, vector } = parts.stores;
  const target = `${parts.embedder?.model}/${parts.embedder?.dimensions}`;
  const backlog = async (): Promise<number> =>
    (await ledger.outbox.size('graph')) + (parts.embedder ? await ledger.outbox.size('vector') : 0);

  if ((await ledger.state.get(REBUILDING)) !== target || (await backlog()) === 0) {
    // Filled before the indexes are emptied, so that at no moment does an empty index pass for a whole one…
    await ledger.outbox.refill();
    await graph.clear();
    await vector.clear();
    await clearEmbedderRecord(ledger);
    // …and again after, for what a running server did in between.
    await ledger.outbox.refill();
    await ledger.state.set(REBUILDING, target);
  }

  const total = await backlog();
  let indexed = 0;
  await catchUp(parts, {
    onDone: (jobs) => progress('reindexing', Math.min((indexed += jobs), total), total),
  });
  const remaining = await backlog();
  if (remaining === 0) await ledger.state.set(REBUILDING, null);
  return { indexed, remaining };
}

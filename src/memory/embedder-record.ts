import { MemveilError, SetupError } from '../domain/errors.js';
import type { Embedder } from '../models/embedder.js';
import type { Ledger } from '../stores/ledger/port.js';

/** The ledger records which model filled the vector store, because vectors of two models cannot be compared. */
const FILLED_BY = 'embedder';

interface Filler {
  model: string;
  dimensions: number | undefined;
}

export async function checkEmbedderAtStart(ledger: Ledger, embedder: Embedder): Promise<void> {
  const mismatch = mismatchOf(await ledger.state.get(FILLED_BY), embedder);
  if (mismatch) throw new SetupError(mismatch);
}

/** Checks a vector against the record. The first one to be stored makes the record. */
export async function checkVector(
  ledger: Ledger,
  model: string,
  vector: Float32Array,
  { storing }: { storing: boolean },
): Promise<void> {
  const ours: Filler = { model, dimensions: vector.length };
  let recorded = await ledger.state.get(FILLED_BY);
  if (recorded === null && storing) recorded = await ledger.state.claim(FILLED_BY, JSON.stringify(ours));
  const mismatch = mismatchOf(recorded, ours);
  if (mismatch) throw new MemveilError('unavailable', mismatch);
}

export function clearEmbedderRecord(ledger: Ledger): Promise<void> {
  return ledger.state.set(FILLED_BY, null);
}

function mismatchOf(recorded: string | null, ours: Filler): string | null {
  if (recorded === null) return null;
  const filler = JSON.parse(recorded) as Filler;
  if (filler.model === ours.model && (ours.dimensions ?? filler.dimensions) === filler.dimensions)
    return null;
  return (
    `The stored vectors were made by ${describe(filler)}, but the embedder is now ${describe(ours)}. ` +
    'Set it back, or run "memveil reindex" to embed everything anew.'
  );
}

function describe({ model, dimensions }: Filler): string {
  return dimensions === undefined ? model : `${model} (${dimensions} dimensions)`;
}

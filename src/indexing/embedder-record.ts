import type { Embedder } from '../models/embedder.js';
import { MemveilError, SetupError } from '../platform/errors.js';
import { itemAt } from '../platform/lists.js';
import type { Ledger } from '../stores/ledger/port.js';
import { composeMasked } from '../vault/passages.js';

/** The ledger records which model filled the vector store, because vectors of two models cannot be compared. */
const FILLED_BY = 'embedder';

interface Filler {
  model: string;
  dimensions: number | undefined;
}

/** The name of the model that made the stored vectors, if one is recorded. */
export async function recordedEmbedder(ledger: Ledger): Promise<string | undefined> {
  const recorded = await ledger.state.get(FILLED_BY);
  return recorded === null ? undefined : (JSON.parse(recorded) as Filler).model;
}

export async function checkEmbedderAtStart(ledger: Ledger, embedder: Embedder): Promise<void> {
  const mismatch = mismatchOf(await ledger.state.get(FILLED_BY), embedder);
  if (mismatch) throw new SetupError(mismatch);
}

/** Throws if a vector does not match the recorded embedder. Storing the first vector records its model and size. */
export async function checkVector(
  ledger: Ledger,
  model: string,
  vector: Float32Array,
  { storing }: { storing: boolean },
): Promise<void> {
  const ours: Filler = { model, dimensions: vector.length };
  const text = JSON.stringify(ours);
  const recorded =
    (await ledger.state.get(FILLED_BY)) ?? (storing ? await ledger.state.claim(FILLED_BY, text) : null);
  const mismatch = mismatchOf(recorded, ours);
  if (mismatch) throw new MemveilError('unavailable', mismatch);
  if (storing && recorded !== text) await ledger.state.set(FILLED_BY, text);
}

/** Call this right after emptying the vector store, so that a server with the old embedder cannot refill it. */
export function recordEmbedder(ledger: Ledger, embedder: Embedder | null): Promise<void> {
  const filler: Filler | null = embedder && { model: embedder.model, dimensions: embedder.dimensions };
  return ledger.state.set(FILLED_BY, filler && JSON.stringify(filler));
}

/** Finds the vector size by embedding one word, which also tests the embedder. */
export async function measuredSize(embedder: Embedder): Promise<number> {
  return itemAt(await embedder.embed([composeMasked('size')], 'query'), 0).length;
}

function mismatchOf(recorded: string | null, ours: Filler): string | null {
  if (recorded === null) return null;
  const filler = JSON.parse(recorded) as Filler;
  const [ourSize, itsSize] = [ours.dimensions ?? filler.dimensions, filler.dimensions ?? ours.dimensions];
  if (filler.model === ours.model && ourSize === itsSize) return null;
  return (
    `The stored vectors were made by ${describe(filler)}, but the embedder is now ${describe(ours)}. ` +
    'Set it back, or run "memveil reindex" to embed everything anew.'
  );
}

function describe({ model, dimensions }: Filler): string {
  return dimensions === undefined ? model : `${model} (${dimensions} dimensions)`;
}

import type { Embedder } from '../models/embedder.js';
import { MemveilError, SetupError } from '../platform/errors.js';
import { itemAt } from '../platform/lists.js';
import type { Ledger } from '../stores/ledger/port.js';
import { composeMasked } from '../vault/passages.js';

/** The ledger records which model filled the vector store, because vectors of two models cannot be compared. */
const STATE_KEY = 'embedder';

interface EmbedderRecord {
  model: string;
  dimensions: number | undefined;
}

/** The name of the model that made the stored vectors, if one is recorded. */
export async function recordedEmbedder(ledger: Ledger): Promise<string | undefined> {
  const recorded = await ledger.state.get(STATE_KEY);
  return recorded === null ? undefined : (JSON.parse(recorded) as EmbedderRecord).model;
}

export async function checkEmbedderAtStart(ledger: Ledger, embedder: Embedder): Promise<void> {
  const mismatch = mismatchOf(await ledger.state.get(STATE_KEY), embedder);
  if (mismatch) throw new SetupError(mismatch);
}

/** Throws if a vector does not match the recorded embedder. Storing the first vector records its model and size. */
export async function checkVector(
  ledger: Ledger,
  model: string,
  vector: Float32Array,
  { storing }: { storing: boolean },
): Promise<void> {
  const current: EmbedderRecord = { model, dimensions: vector.length };
  const text = JSON.stringify(current);
  const recorded =
    (await ledger.state.get(STATE_KEY)) ?? (storing ? await ledger.state.claim(STATE_KEY, text) : null);
  const mismatch = mismatchOf(recorded, current);
  if (mismatch) throw new MemveilError('unavailable', mismatch);
  if (storing && recorded !== text) await ledger.state.set(STATE_KEY, text);
}

/** Call this right after emptying the vector store, so that a server with the old embedder cannot refill it. */
export function recordEmbedder(ledger: Ledger, embedder: Embedder | null): Promise<void> {
  const record: EmbedderRecord | null = embedder && {
    model: embedder.model,
    dimensions: embedder.dimensions,
  };
  return ledger.state.set(STATE_KEY, record && JSON.stringify(record));
}

/** Finds the vector size by embedding one word, which also tests the embedder. */
export async function measuredSize(embedder: Embedder): Promise<number> {
  return itemAt(await embedder.embed([composeMasked('size')], 'query'), 0).length;
}

function mismatchOf(recorded: string | null, current: EmbedderRecord): string | null {
  if (recorded === null) return null;
  const record = JSON.parse(recorded) as EmbedderRecord;
  const [currentSize, recordedSize] = [
    current.dimensions ?? record.dimensions,
    record.dimensions ?? current.dimensions,
  ];
  if (record.model === current.model && currentSize === recordedSize) return null;
  return (
    `The stored vectors were made by ${describe(record)}, but the embedder is now ${describe(current)}. ` +
    'Switch back, or run "memveil reindex" to embed everything again.'
  );
}

function describe({ model, dimensions }: EmbedderRecord): string {
  return dimensions === undefined ? model : `${model} (${dimensions} dimensions)`;
}

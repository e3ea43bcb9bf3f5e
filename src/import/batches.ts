import { KeyedLock } from '../platform/keyed-lock.js';
import { sizeOf, type Entry } from './entry.js';

/** The limits of one user's batch, and of all waiting batches together. */
const BATCH = { messages: 400, characters: 500_000 };
const WAITING = { messages: 10_000, characters: 8_000_000 };
const IN_FLIGHT = 4;

interface Batch {
  entries: Entry[];
  characters: number;
}

/**
 * Groups the entries by user, and passes them to `store` in batches. Batches of different users run at once, and one
 * user's batches run in the file's order. Stops at the first failure.
 */
export async function inBatches(
  entries: AsyncIterable<Entry>,
  store: (batch: Entry[]) => Promise<void>,
): Promise<void> {
  const perUser = new KeyedLock();
  const flying = new Set<Promise<void>>();
  const failures: unknown[] = [];
  try {
    for await (const [user, batch] of batchesOf(entries)) {
      if (failures.length > 0) break;
      const flight: Promise<void> = perUser
        .run(user, async () => {
          if (failures.length === 0) await store(batch).catch((error: unknown) => failures.push(error));
        })
        .finally(() => flying.delete(flight));
      flying.add(flight);
      if (flying.size >= IN_FLIGHT) await Promise.race(flying);
    }
  } finally {
    await Promise.all(flying);
  }
  if (failures.length > 0) throw failures[0];
}

async function* batchesOf(entries: AsyncIterable<Entry>): AsyncIterable<[user: string, batch: Entry[]]> {
  const waiting = new Map<string, Batch>();
  const buffered = { messages: 0, characters: 0 };
  function take(user: string, batch: Batch): [string, Entry[]] {
    waiting.delete(user);
    buffered.messages -= batch.entries.length;
    buffered.characters -= batch.characters;
    return [user, batch.entries];
  }

  for await (const entry of entries) {
    const [user, size] = [entry.request.userId ?? '', sizeOf(entry)];
    const batch = waiting.get(user) ?? { entries: [], characters: 0 };
    waiting.set(user, batch);
    batch.entries.push(entry);
    batch.characters += size;
    buffered.messages++;
    buffered.characters += size;
    if (batch.entries.length >= BATCH.messages || batch.characters >= BATCH.characters)
      yield take(user, batch);
    while (buffered.messages > WAITING.messages || buffered.characters > WAITING.characters) {
      const [oldest] = waiting;
      if (oldest) yield take(...oldest);
    }
  }
  for (const [user, batch] of waiting) yield take(user, batch);
}

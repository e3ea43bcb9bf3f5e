import { KeyedLock } from '../platform/keyed-lock.js';
import { sizeOf, type Entry } from './entry.js';

/** What one user's lot may hold, and all the lots that wait. */
const LOT = { messages: 400, characters: 500_000 };
const WAITING = { messages: 10_000, characters: 8_000_000 };
const IN_FLIGHT = 4;

interface Lot {
  entries: Entry[];
  characters: number;
}

/**
 * Gathers each user's messages out of a stream in which users may take turns, and hands them to `store` in lots:
 * several users' at once, and one user's in the order of the file. It stops at the first failure.
 */
export async function inLots(
  entries: Iterable<Entry>,
  store: (lot: Entry[]) => Promise<void>,
): Promise<void> {
  const turns = new KeyedLock();
  const flying = new Set<Promise<void>>();
  const failures: unknown[] = [];
  try {
    for (const [user, lot] of lotsOf(entries)) {
      if (failures.length > 0) break;
      const flight: Promise<void> = turns
        .run(user, async () => {
          if (failures.length === 0) await store(lot).catch((error: unknown) => failures.push(error));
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

function* lotsOf(entries: Iterable<Entry>): Iterable<[user: string, lot: Entry[]]> {
  const waiting = new Map<string, Lot>();
  const held = { messages: 0, characters: 0 };
  function take(user: string, lot: Lot): [string, Entry[]] {
    waiting.delete(user);
    held.messages -= lot.entries.length;
    held.characters -= lot.characters;
    return [user, lot.entries];
  }

  for (const entry of entries) {
    const [user, size] = [entry.request.userId ?? '', sizeOf(entry)];
    const lot = waiting.get(user) ?? { entries: [], characters: 0 };
    waiting.set(user, lot);
    lot.entries.push(entry);
    lot.characters += size;
    held.messages++;
    held.characters += size;
    if (lot.entries.length >= LOT.messages || lot.characters >= LOT.characters) yield take(user, lot);
    while (held.messages > WAITING.messages || held.characters > WAITING.characters) {
      const [oldest] = waiting;
      if (oldest) yield take(...oldest);
    }
  }
  for (const [user, lot] of waiting) yield take(user, lot);
}

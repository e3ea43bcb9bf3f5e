/**
 * A change that must outlast a restore is committed to the ledger together with its journal entry. The entry is
 * then copied to the key store. So a request that the ledger refused leaves no entry, which a replay might
 * otherwise apply to later writes.
 */
import { MemveilError } from '../platform/errors.js';
import { KeyedLock } from '../platform/keyed-lock.js';
import { idsOf } from '../platform/lists.js';
import type { Stores } from './stores.js';

const PAGE = 100;

const flushing = new KeyedLock();

/** Runs commits that carry journal entries, and returns once the journal has them. */
export async function journaled<T>(stores: Stores, commit: () => Promise<T>): Promise<T> {
  // While the key store is down, the request is refused with nothing changed.
  await stores.keys.journal.checkWritable();
  const result = await commit();
  await flushJournal(stores).catch((cause: unknown) => {
    if (!(cause instanceof MemveilError)) throw cause;
    const reason = `This has taken effect, but is not in the journal yet, so a restore could undo it. ${cause.message}`;
    throw new MemveilError(cause.code, reason, { cause });
  });
  return result;
}

/**
 * Copies waiting entries to the key store. Two processes may both copy an entry, which is safe: replay is
 * idempotent.
 */
export function flushJournal(stores: Stores): Promise<void> {
  return flushing.run(stores.keys.location, () => copyWaiting(stores));
}

async function copyWaiting({ ledger, keys }: Stores): Promise<void> {
  for (let more = true; more;) {
    const waiting = await ledger.unjournaled.oldest(PAGE);
    for (const { event } of waiting) await keys.journal.append(event);
    await ledger.unjournaled.remove(idsOf(waiting));
    more = waiting.length === PAGE;
  }
}

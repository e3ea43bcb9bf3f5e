import { eventOf } from '../audit/events.js';
import { systemCaller } from '../auth/permissions.js';
import { SetupError } from '../domain/errors.js';
import type { Instant } from '../domain/time.js';
import type { JournalEntry } from '../stores/keys/port.js';
import type { Ledger } from '../stores/ledger/port.js';
import type { Stores } from '../stores/stores.js';
import { applyDeletion } from './delete.js';
import { beginErasure } from './erase.js';
import { applyLifting } from './holds.js';
import type { ForgetParts } from './parts.js';
import { destroyKey } from './purge.js';

/** In the ledger, so that a ledger put back from a backup goes back to its own mark. */
export const REPLAYED_TO = 'journal-replayed-to';
const PAGE = 500;

export async function replayedTo(ledger: Ledger): Promise<number> {
  return Number((await ledger.state.get(REPLAYED_TO)) ?? 0);
}

/** Stops a start on a key store that was put back by hand: it may hold keys that were destroyed since. */
export async function checkJournalIsWhole({ ledger, keys }: Stores): Promise<void> {
  if ((await replayedTo(ledger)) <= (await keys.journal.last())) return;
  throw new SetupError(
    'The key store is older than the ledger. Run "memveil restore" with the newest journal.',
  );
}

/**
 * Makes sure that the ledger reflects the journal up to `until`. It lags after a crash between the two commits,
 * and when it comes from an older backup. Applying an entry twice changes nothing.
 */
export async function replayJournal(parts: ForgetParts, until: Instant): Promise<void> {
  const { ledger, keys } = parts.stores;
  let mark = await replayedTo(ledger);
  for (;;) {
    const page = await keys.journal.after(mark, PAGE);
    const firstLater = page.findIndex(({ at }) => at > until);
    const entries = firstLater < 0 ? page : page.slice(0, firstLater);
    const last = entries.at(-1);
    if (!last) return;

    for (const entry of entries) if (entry.kind !== 'restore') await apply(parts, entry);
    mark = last.seq;
    await ledger.state.set(REPLAYED_TO, String(mark));
  }
}

async function apply(
  parts: ForgetParts,
  entry: Exclude<JournalEntry, { kind: 'restore' }>,
): Promise<unknown> {
  const { ledger, keys } = parts.stores;
  const { tenant, at } = entry;
  const caller = systemCaller('memveil', tenant);
  switch (entry.kind) {
    case 'erasure':
      return (await ledger.spaces.get(entry.space))?.fenced === false && beginErasure(parts, caller, entry);
    case 'tenant-erasure':
      return (await ledger.erasures.get(entry.id)) ?? beginErasure(parts, caller, { ...entry, space: 'all' });
    case 'destruction': {
      const isLeft =
        (await ledger.spaces.get(entry.space)) ?? (await keys.get({ kind: 'space', id: entry.space }));
      return isLeft && destroyKey(parts, tenant, entry.space, { isJournaled: true });
    }
    case 'deletion':
      // With no key, the space was erased later in the journal, and that entry takes everything.
      return (
        (await keys.get({ kind: 'space', id: entry.space })) &&
        applyDeletion(parts, caller, { ...entry, action: 'deletion' })
      );
    case 'hold': {
      const { id, lookup, request } = entry;
      const audit = eventOf(caller, 'hold.place', null, [id], parts.clock());
      return ledger.holds.place({ id, tenant, lookup, request, placedAt: at }, audit, {
        evenWithoutKey: true,
      });
    }
    case 'lifting':
      return applyLifting(parts, caller, entry.id);
    case 'suppression':
      return ledger.bars.suppress(entry, entry);
    case 'revocation':
      return ledger.apiKeys.remove(entry.id, eventOf(caller, 'key.revoke', null, [entry.id], parts.clock()));
  }
}

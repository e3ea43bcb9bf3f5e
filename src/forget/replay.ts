import { eventOf } from '../audit/events.js';
import { systemCaller } from '../auth/permissions.js';
import type { Instant } from '../domain/time.js';
import type { JournalEntry } from '../stores/keys/port.js';
import { applyDeletion } from './delete.js';
import { beginErasure } from './erase.js';
import type { ForgetParts } from './parts.js';

/** In the ledger, so that a ledger put back from a backup goes back to its own mark. */
const REPLAYED_TO = 'journal-replayed-to';
const PAGE = 500;

/**
 * Makes sure that the ledger reflects the journal up to `until`. It lags after a crash between the two commits,
 * and when it comes from an older backup. Applying an entry twice changes nothing.
 */
export async function replayJournal(parts: ForgetParts, until: Instant): Promise<void> {
  const { ledger, keys } = parts.stores;
  let mark = Number((await ledger.state.get(REPLAYED_TO)) ?? 0);
  for (;;) {
    const page = await keys.journal.after(mark, PAGE);
    const firstLater = page.findIndex(({ at }) => at > until);
    const entries = firstLater < 0 ? page : page.slice(0, firstLater);
    const last = entries.at(-1);
    if (!last) return;

    for (const entry of entries) await apply(parts, entry);
    mark = last.seq;
    await ledger.state.set(REPLAYED_TO, String(mark));
  }
}

async function apply(parts: ForgetParts, entry: JournalEntry): Promise<void> {
  const { ledger, keys } = parts.stores;
  const caller = systemCaller('memveil', entry.tenant);
  switch (entry.kind) {
    case 'erasure':
      if ((await ledger.spaces.get(entry.space))?.fenced === false)
        await beginErasure(parts, caller, { ...entry, reference: null });
      return;
    case 'deletion':
      // With no key, the space was erased later in the journal, and that entry takes everything.
      if (await keys.get({ kind: 'space', id: entry.space }))
        await applyDeletion(parts, caller, { ...entry, action: 'memory.delete' });
      return;
    case 'suppression':
      return ledger.bars.suppress(entry, entry);
    case 'revocation':
      return ledger.apiKeys.remove(entry.id, eventOf(caller, 'key.revoke', null, [entry.id], parts.clock()));
  }
}

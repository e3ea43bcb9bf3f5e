import { systemCaller } from '../../auth/permissions.js';
import { openCase } from '../../cases/new-case.js';
import { eventOf } from '../../domain/audit.js';
import { isMemory } from '../../domain/records.js';
import { ERASED_SESSION_CLOSURE } from '../../domain/retention.js';
import { ifUnreadable, SetupError } from '../../platform/errors.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { flushJournal } from '../../stores/journaling.js';
import type { JournalEntry } from '../../stores/keys/port.js';
import { markReplayed, replayedTo, restoredAt } from '../../stores/ledger/marks.js';
import type { Space } from '../../stores/ledger/port.js';
import type { Stores } from '../../stores/stores.js';
import { openMemory } from '../../vault/bodies.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import { beginAcrossTenant, caseOfEntry } from '../deletion/delete-everywhere.js';
import { applyDeletion } from '../deletion/delete.js';
import { replayRetention } from '../deletion/shorten-retention.js';
import { beginErasure } from '../erasure/fence.js';
import { destroyKey } from '../erasure/purge-space.js';
import { applyLifting } from '../holds.js';

const PAGE = 500;

/**
 * Refuses to start on a key store that was put back by hand. It may contain keys that were destroyed since.
 */
export async function checkJournalIsWhole({ ledger, keys }: Stores): Promise<void> {
  if ((await replayedTo(ledger)) <= (await keys.journal.last())) return;
  throw new SetupError(
    'The key store is older than the ledger. Run "memveil restore" with the newest journal.',
  );
}

/**
 * Applies the journal to the ledger, up to `until`. The ledger lags if it comes from an older backup, or from
 * a replica that was behind. Applying an entry twice changes nothing.
 */
export async function replayJournal(services: Services, until: Instant): Promise<void> {
  const { ledger, keys } = services.stores;
  await flushJournal(services.stores);
  let mark = await replayedTo(ledger);
  for (;;) {
    const page = await keys.journal.after(mark, PAGE);
    const firstLater = page.findIndex(({ at }) => at > until);
    const entries = firstLater < 0 ? page : page.slice(0, firstLater);
    const last = entries.at(-1);
    if (!last) return;

    for (const entry of entries) if (entry.kind !== 'restore') await apply(services, entry);
    mark = last.seq;
    await markReplayed(ledger, mark);
  }
}

async function apply(
  services: Services,
  entry: Exclude<JournalEntry, { kind: 'restore' }>,
): Promise<unknown> {
  const { ledger, keys } = services.stores;
  const { tenant, at } = entry;
  const caller = systemCaller('memveil', tenant);
  switch (entry.kind) {
    case 'erasure': {
      const space = await spaceToErase(services.stores, entry);
      const isNew = space !== null && !(await ledger.erasures.get(entry.id));
      return isNew && beginErasure(services, caller, { ...entry, space: space.id });
    }
    case 'closure':
      return ledger.suppressions.closeSession(
        { id: entry.space, tenant },
        entry.session,
        at + ERASED_SESSION_CLOSURE,
      );
    case 'tenant-erasure':
      return (
        (await ledger.erasures.get(entry.id)) ?? beginErasure(services, caller, { ...entry, space: 'all' })
      );
    case 'destruction': {
      const isLeft =
        (await ledger.spaces.get(entry.space)) ?? (await keys.get({ kind: 'space', id: entry.space }));
      return isLeft && destroyKey(services, tenant, entry.space, { isJournaled: true });
    }
    case 'deletion':
      // With no key, a later journal entry erases the whole space, so this deletion is not needed.
      return (
        (await keys.get({ kind: 'space', id: entry.space })) &&
        applyDeletion(services, caller, { ...entry, action: 'deletion', isJournaled: true })
      );
    case 'tenant-deletion':
      return (await ledger.cases.get(entry.id)) ?? beginAcrossTenant(services, caller, caseOfEntry(entry));
    case 'case': {
      const { of: kind, requestedAt, space, tally, receipt } = entry;
      const done = {
        ...openCase({ ...entry, at: requestedAt }, kind),
        space,
        tally,
        receipt,
        completedAt: at,
      };
      return ledger.cases.begin({ case: done, parts: [] }, { audit: [] });
    }
    case 'retention':
      return (await keys.get({ kind: 'space', id: entry.space })) && replayRetention(services, caller, entry);
    case 'correction':
      if (!(await isUncorrected(services, entry))) return undefined;
      // The journal has no text, so a memory from before its correction can only be deleted.
      services.log.warn(
        { ref: entry.space, memory: entry.id },
        'a memory that was corrected after the backup is deleted, so store its right text again',
      );
      return applyDeletion(services, caller, {
        ...entry,
        ids: [entry.id],
        valueIds: [],
        action: 'deletion',
        isJournaled: true,
      });
    case 'restriction': {
      const action = entry.lifted ? 'restriction.lift' : 'restriction.place';
      return ledger.spaces.restrict(entry, {
        audit: eventOf(caller, action, entry.space, [], services.clock()),
      });
    }
    case 'hold': {
      const { id, lookup, request } = entry;
      const audit = eventOf(caller, 'hold.place', null, [id], services.clock());
      return ledger.holds.place(
        { id, tenant, lookup, request, placedAt: at },
        { audit },
        { evenWithoutKey: true },
      );
    }
    case 'lifting':
      return applyLifting(services, caller, entry);
    case 'suppression':
      return ledger.suppressions.suppress({ order: entry.seq, ...entry });
    case 'revocation':
      return ledger.apiKeys.remove(entry.id, {
        audit: eventOf(caller, 'key.revoke', null, [entry.id], services.clock()),
      });
  }
}

async function isUncorrected(
  { spaces }: Services,
  { space: home, id, corrections }: JournalEntry & { kind: 'correction' },
): Promise<boolean> {
  // With no key, a later journal entry erases the whole space.
  const space = await spaces.get(home, EVEN_RESTRICTED).catch(ifUnreadable(null));
  const [record] = (await space?.records.get([id]).catch(ifUnreadable(null))) ?? [];
  return (
    !!space && !!record && isMemory(record) && (openMemory(space, record).corrections ?? 0) < corrections
  );
}

/**
 * The space that an erasure names. A restored ledger may never have seen that space. Then this is the space
 * that the same user had in that ledger at the time of the erasure.
 */
async function spaceToErase(
  { ledger, keys }: Stores,
  { id, tenant, space, lookup, at }: JournalEntry & { kind: 'erasure' },
): Promise<Space | null> {
  const named = space && (await ledger.spaces.get(space));
  if (
    named ||
    lookup === undefined ||
    ((await restoredAt(ledger)) ?? 0) < at ||
    (await ledger.erasures.get(id))
  )
    return named;
  const other = await ledger.spaces.find({ tenant, lookup });
  const key = other && (await keys.get({ kind: 'space', id: other.id }));
  return key && key.createdAt > at ? null : other;
}

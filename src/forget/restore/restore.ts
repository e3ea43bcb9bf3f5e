import { pagesOf } from '../../domain/paging.js';
import { INDEXES } from '../../domain/records.js';
import { MemveilError, SetupError } from '../../platform/errors.js';
import type { Clock } from '../../platform/time.js';
import {
  checkNotInUse,
  isInPlace,
  removeEmbeddedIndexes,
  stageKeys,
  stageLedger,
  type Staged,
} from '../../stores/backup.js';
import { useStamp } from '../../stores/index-stamps.js';
import { journalPages, readJournalFile } from '../../stores/keys/journal-file.js';
import type { JournalEntry, KeyStore } from '../../stores/keys/port.js';
import { markRestored, replayedTo } from '../../stores/ledger/marks.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { closeStores, embeddedFile, type Stores, type StoreSettings } from '../../stores/stores.js';
import { Keyring } from '../../vault/keys/keyring.js';
import type { Masters } from '../../vault/keys/masters.js';

/** The files to restore from. A store with none stays as it is. */
export interface RestoreOrder {
  data?: string | undefined;
  keys?: string | undefined;
  journal?: string | undefined;
  /** Replace embedded stores that exist. */
  replace?: boolean | undefined;
  /** Go on even if the journal is missing or too old. */
  force?: boolean | undefined;
}

interface RestoreTarget {
  settings: StoreSettings;
  /** The stores that the settings name. `restoreBackup` closes them. */
  inPlace: Stores;
  masters: Masters;
  clock: Clock;
}

/**
 * Puts backups in place, merges every available journal entry, and destroys the keys that the journal lists
 * as destroyed. memveil cannot start on the result until the indexes are rebuilt. Any start then replays the
 * whole journal. Every check comes before the first change.
 */
export async function restoreBackup(target: RestoreTarget, order: RestoreOrder): Promise<void> {
  const { settings, inPlace, masters, clock } = target;
  const staged: Staged<unknown>[] = [];
  const using = <Store>(copy: Staged<Store>): Store => (staged.push(copy), copy.store);
  try {
    await checkNotInUse(settings);
    checkNothingIsOverwritten(settings, order);
    const keys = order.keys === undefined ? inPlace.keys : using(await stageKeys(settings, order.keys));
    const ledger = order.data === undefined ? inPlace.ledger : using(await stageLedger(settings, order.data));
    const installation = await installationOf(keys, ledger);
    await new Keyring(keys, masters, clock).checkMasters();
    // A key store in PostgreSQL may itself have just been restored, so only an embedded key store counts as
    // current.
    const isCurrent = isInPlace(settings, 'keys') && (await readableStamp(inPlace.keys)) === installation;
    const currentKeys = isCurrent ? inPlace.keys : undefined;
    if (currentKeys && currentKeys !== keys) await checkNoKeyIsLost(ledger, currentKeys, keys);
    await gatherJournals(order, { keys, currentKeys, ledger, installation });

    await destroyJournaledKeys(keys);
    // Sequence numbers jump to the present time, so that no number from a lost journal is reused.
    await keys.journal.append({ kind: 'restore', at: clock() }, clock());
    for (const index of INDEXES) await useStamp(ledger, index, null);
    // The two stores may now be from different times, so the people index is made again.
    await keys.people.clear();
    await ledger.spaces.markAllUnindexed();
    await ledger.segments.clear();
    await markRestored(ledger, clock());

    await closeStores(inPlace);
    await removeEmbeddedIndexes(settings);
    for (const copy of staged) await copy.commit();
  } finally {
    await Promise.all([closeStores(inPlace), ...staged.map((copy) => copy.discard())]);
  }
}

function checkNothingIsOverwritten(settings: StoreSettings, { data, keys, replace }: RestoreOrder): void {
  for (const [name, backup] of [
    ['ledger', data],
    ['keys', keys],
  ] as const) {
    if (backup !== undefined && !replace && isInPlace(settings, name))
      throw new SetupError(
        `${embeddedFile(settings, name)} exists. Add --replace to overwrite it. Everything written since the backup is then lost.`,
      );
  }
}

async function installationOf(keys: KeyStore, ledger: Ledger): Promise<string> {
  const [ofKeys, ofData] = [await keys.inspect(), await ledger.inspect()];
  if (ofKeys === null)
    throw new SetupError(
      'There is no key store. Give its backup with --keys, or restore its database first.',
    );
  if (ofData === null)
    throw new SetupError('There is no ledger. Give its backup with --data, or restore its database first.');
  if (ofKeys !== ofData) throw new SetupError('The keys and the data belong to different installations.');
  return ofKeys;
}

async function checkNoKeyIsLost(ledger: Ledger, currentKeys: KeyStore, backup: KeyStore): Promise<void> {
  for (const { tenant } of await ledger.audit.chains()) {
    for await (const { id } of ledger.spaces.each(tenant)) {
      const name = { kind: 'space', id } as const;
      if (!(await backup.get(name)) && (await currentKeys.get(name)))
        throw new SetupError(
          'The data needs keys that are in the current key store but not in its backup. Leave out --keys.',
        );
    }
  }
}

/** Merges into the key store's journal the journal file, and the journal of a replaced key store. */
async function gatherJournals(
  order: RestoreOrder,
  {
    keys,
    currentKeys,
    ledger,
    installation,
  }: { keys: KeyStore; currentKeys: KeyStore | undefined; ledger: Ledger; installation: string },
): Promise<void> {
  const file = order.journal === undefined ? undefined : await readJournalFile(order.journal);
  if (file && file.installation !== installation)
    throw new SetupError('The journal belongs to another installation.');
  const newest = Math.max(
    file?.last ?? 0,
    await keys.journal.last(),
    (await currentKeys?.journal.last()) ?? 0,
  );

  const risk = 'erased users, deleted records and revoked keys may come back, and holds may be lost';
  if (!file && !currentKeys && !order.force)
    throw new SetupError(
      `Give the newest journal with --journal. Without it, ${risk}. Add --force to accept that.`,
    );
  if (newest < (await replayedTo(ledger)) && !order.force)
    throw new SetupError(
      `The journal is older than the data. Give the newest one. With this journal, ${risk}. Add --force to accept that.`,
    );

  for (const store of [keys, ledger]) await store.prepare(installation);
  if (currentKeys && currentKeys !== keys)
    for await (const rows of journalPages(currentKeys.journal)) await keys.journal.merge(rows);
  if (order.journal !== undefined) await readJournalFile(order.journal, (rows) => keys.journal.merge(rows));
}

/** Null if the key store cannot be read. A damaged key store is the reason for some restores. */
function readableStamp(keys: KeyStore): Promise<string | null> {
  return keys.inspect().catch((error: unknown) => {
    if (error instanceof MemveilError) return null;
    throw error;
  });
}

async function destroyJournaledKeys(keys: KeyStore): Promise<void> {
  for await (const entries of pagesOf<JournalEntry>((last) => keys.journal.after(last?.seq ?? 0, 500))) {
    for (const entry of entries) {
      const key = entry.kind === 'destruction' && (await keys.get({ kind: 'space', id: entry.space }));
      if (key) await keys.destroy(key);
    }
  }
}

/** Backup and restore of the embedded key store and ledger. The indexes and the cache need no backup. */
import { existsSync } from 'node:fs';
import { copyFile, mkdir, rm, chmod } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sql } from 'kysely';
import { codeOf, safeMessage, SetupError } from '../platform/errors.js';
import { putInPlace, writeWhole } from '../platform/whole-file.js';
import type { KeyStore } from './keys/port.js';
import { sqlKeyStore } from './keys/sql.js';
import type { Ledger } from './ledger/port.js';
import { sqlLedger } from './ledger/sql/ledger.js';
import type { SqlDatabase } from './sql/database.js';
import { lockExclusively, sqliteFile } from './sql/sqlite.js';
import type { DurableStore } from './store.js';
import { embeddedFile, type StoreSettings } from './stores.js';

const STAGED = '.restoring';

type BackedUpStore = 'keys' | 'ledger';

/**
 * Writes a consistent snapshot, even while a server runs. The copy has no free pages, so it contains no deleted
 * data.
 */
export async function snapshot(settings: StoreSettings, name: BackedUpStore, target: string): Promise<void> {
  checkEmbedded(settings, name, 'pg_dump');
  const database = sqliteFile(embeddedFile(settings, name));
  if (!database.exists()) throw new SetupError(`There is no ${database.location}. Check MEMVEIL_DATA_DIR.`);
  try {
    await writeWhole(target, (partial) => sql`vacuum into ${partial}`.execute(database.db));
  } finally {
    await database.close();
  }
}

/** A working copy of a backup, next to the file that it will replace. */
export interface Staged<Store> {
  store: Store;
  /** Closes the copy, and moves it over the live file. */
  commit(): Promise<void>;
  discard(): Promise<void>;
}

export const stageKeys = (settings: StoreSettings, backup: string): Promise<Staged<KeyStore>> =>
  stage(settings, 'keys', backup, sqlKeyStore);

export const stageLedger = (settings: StoreSettings, backup: string): Promise<Staged<Ledger>> =>
  stage(settings, 'ledger', backup, sqlLedger);

async function stage<Schema, Store extends DurableStore>(
  settings: StoreSettings,
  name: BackedUpStore,
  backup: string,
  open: (database: SqlDatabase<Schema>) => Store,
): Promise<Staged<Store>> {
  checkEmbedded(settings, name, 'pg_restore');
  const target = embeddedFile(settings, name);
  const copy = target + STAGED;
  const database = sqliteFile<Schema>(copy);
  const store = open(database);
  const discard = (): Promise<void> => store.close().finally(() => removeDatabase(copy));
  try {
    await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    await removeDatabase(copy);
    await copyFile(backup, copy);
    await chmod(copy, 0o600);
    const [check] = (await sql<{ quick_check: string }>`pragma quick_check(1)`.execute(database.db)).rows;
    const stamp = await store.inspect();
    if (check?.quick_check !== 'ok') throw new SetupError('it is damaged');
    if (stamp === null)
      throw new SetupError(`it is no backup of ${name === 'keys' ? 'the keys' : 'the data'}`);
    await store.prepare(stamp);
  } catch (error) {
    await discard();
    const isDamaged = /NOTADB|CORRUPT/.test(codeOf((error as Error).cause) ?? '');
    throw new SetupError(
      `${backup} cannot be restored: ${isDamaged ? 'it is damaged, or no backup' : safeMessage(error)}.`,
    );
  }
  return {
    store,
    discard,
    async commit() {
      await store.close();
      // The old file's write-ahead log must not be applied to the new file.
      for (const suffix of ['-wal', '-shm']) await rm(target + suffix, { force: true });
      await putInPlace(copy, target);
    },
  };
}

/** Refuses while another process has an embedded store open. */
export async function checkNotInUse(settings: StoreSettings): Promise<void> {
  for (const name of ['keys', 'ledger'] as const) {
    const database = sqliteFile(embeddedFile(settings, name));
    if (!settings.urls[name] && database.exists())
      await lockExclusively(database).finally(() => database.close());
  }
}

/** Throws if a restore left a working copy behind. Such a copy contains old keys, which no erasure would reach. */
export function checkNoRestoreIsOpen(settings: StoreSettings): void {
  const copy = (['keys', 'ledger'] as const)
    .map((name) => embeddedFile(settings, name) + STAGED)
    .find(existsSync);
  if (copy)
    throw new SetupError(`A restore is under way, or was interrupted. Run it again, or delete ${copy}.`);
}

/** The index files may be damaged or belong to another installation, and a restore rebuilds them anyway. */
export async function removeEmbeddedIndexes(settings: StoreSettings): Promise<void> {
  for (const name of ['graph', 'vector'] as const)
    if (!settings.urls[name]) await removeDatabase(embeddedFile(settings, name));
}

export function isInPlace(settings: StoreSettings, name: BackedUpStore): boolean {
  return !settings.urls[name] && existsSync(embeddedFile(settings, name));
}

async function removeDatabase(path: string): Promise<void> {
  for (const suffix of ['-wal', '-shm', '']) await rm(path + suffix, { force: true });
}

function checkEmbedded({ urls }: StoreSettings, name: BackedUpStore, tool: string): void {
  if (urls[name])
    throw new SetupError(
      `The ${name} store is in PostgreSQL. Use ${tool} for that store, and this command only for the journal.`,
    );
}

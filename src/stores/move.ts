import { existsSync } from 'node:fs';
import { INDEXES } from '../domain/records.js';
import { SetupError } from '../platform/errors.js';
import type { Log } from '../platform/log.js';
import type { Progress } from '../platform/progress.js';
import type { KeySchema } from './keys/schema.js';
import { sqlKeyStore } from './keys/sql.js';
import { sqlLedger } from './ledger/sql/ledger.js';
import type { LedgerSchema } from './ledger/sql/schema.js';
import type { SqlDatabase } from './sql/database.js';
import { prepareMove, type AnySchema, type MoveEnd } from './sql/move.js';
import { databaseOf, embeddedFile, type StoreSettings } from './stores.js';

const MOVABLE = ['keys', 'ledger'] as const;
type Movable = (typeof MOVABLE)[number];

/** Moves the embedded key store and ledger to their configured URLs. Returns the number of rows of each. */
export async function moveToServices(
  settings: StoreSettings,
  log: Log,
  progress: Progress,
): Promise<Partial<Record<Movable, number>>> {
  const moves = MOVABLE.filter((name) => settings.urls[name]).map((name) => ({
    name,
    from: endOf({ ...settings, urls: {} }, name, log),
    to: endOf(settings, name, log),
  }));
  try {
    // Both are checked before either is changed.
    const prepared = [];
    for (const { name, from, to } of moves) prepared.push({ name, move: await prepareMove(name, from, to) });
    const rows: Partial<Record<Movable, number>> = {};
    for (const { name, move } of prepared) rows[name] = await move(progress);
    return rows;
  } finally {
    await Promise.allSettled(moves.flatMap(({ from, to }) => [from.store.close(), to.store.close()]));
  }
}

/**
 * Refuses a first start on empty databases while the data folder holds an installation. Otherwise memveil would
 * seem to have forgotten everyone.
 */
export function checkNothingToMove(settings: StoreSettings): void {
  if (!settings.urls.keys || !existsSync(embeddedFile(settings, 'keys'))) return;
  throw new SetupError(
    `PostgreSQL is empty, but ${settings.dataDir} holds an installation. Run "memveil move" to bring it over, or set MEMVEIL_DATA_DIR to another folder to start a new installation.`,
  );
}

/** Leftover embedded files of stores that now have a URL. No erasure reaches these files. */
export function filesLeftBehind(settings: StoreSettings): string[] {
  return [...MOVABLE, ...INDEXES]
    .filter((name) => settings.urls[name])
    .flatMap((name) => ['', '-wal', '-shm'].map((suffix) => embeddedFile(settings, name) + suffix))
    .filter(existsSync);
}

function endOf(settings: StoreSettings, name: Movable, log: Log): MoveEnd {
  const database: unknown = databaseOf(settings, name, log);
  return {
    database: database as SqlDatabase<AnySchema>,
    store:
      name === 'keys'
        ? sqlKeyStore(database as SqlDatabase<KeySchema>)
        : sqlLedger(database as SqlDatabase<LedgerSchema>),
  };
}

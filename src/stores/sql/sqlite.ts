import { createHash } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely, sql, SqliteDialect, type Driver, type SqliteDatabase, type SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';
import { codeOf, MemveilError, SetupError } from '../../platform/errors.js';
import { LOCK_FUNCTION, type SqlDatabase } from './database.js';
import { groupCommit } from './group-commit.js';
import { BUSY_TIMEOUT_MS, isBusy, SharingDriver } from './sqlite-driver.js';

/** A disk with fewer free bytes counts as full: an ordinary commit may not fit. */
const MIN_FREE_BYTES = 256 * 1024;
/** Enough for the inner pages of the indexes. The operating system caches the rest. */
const PAGE_CACHE_KIB = 4000;

/** An embedded database. The file is neither opened nor created until the first query. */
export function sqliteFile<Schema>(path: string): SqlDatabase<Schema> {
  const config = { database: async () => connect(path) };
  const dialect = Object.assign(new SqliteDialect(config), {
    createDriver: (): Driver => new SharingDriver(config),
  });
  const db = new Kysely<Schema>({ dialect });
  const transact = groupCommit(db);
  return {
    adapter: 'sqlite',
    location: path,
    db,
    bulk: db,
    transact,
    write: transact,
    skippingLocked: sql``,
    exists: () => existsSync(path),
    hasTable: async (connection, name) =>
      (await sql`select 1 from sqlite_schema where name = ${name}`.execute(connection)).rows.length > 0,
    remnantsNote: "SQLite's write-ahead log was then emptied, so the bytes are in none of its files.",
    close: () => db.destroy(),
    async checkRoom() {
      const { bavail, bsize } = await statfs(path);
      if (bavail * bsize < MIN_FREE_BYTES) throw diskFull(path);
    },
    async scrub() {
      // With a reader open, the checkpoint answers busy.
      const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
      return rows[0]?.busy === 0;
    },
  };
}

/**
 * Locks other processes out until the file is closed. SQLite grants this only if no other process has the file
 * open.
 */
export async function lockExclusively<Schema>({ db, location }: SqlDatabase<Schema>): Promise<void> {
  try {
    await sql`pragma locking_mode = exclusive`.execute(db);
    await db.transaction().execute(async () => {});
  } catch (error) {
    // Other errors are ignored: nobody is using a damaged file.
    if (isBusy(error))
      throw new SetupError(`${location} is in use. Stop the server first, so that no write is left behind.`);
  }
}

function connect(path: string): SqliteDatabase {
  const connection = withClearErrors(path, () => {
    if (!existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      closeSync(openSync(path, 'a', 0o600));
    }
    const opened = new Database(path, { timeout: BUSY_TIMEOUT_MS });
    opened.pragma('journal_mode = wal');
    // These are not stored in the file: every connection must set them.
    opened.pragma('synchronous = full');
    opened.pragma('secure_delete = on');
    opened.pragma(`cache_size = -${PAGE_CACHE_KIB}`);
    opened.pragma('busy_timeout = 0');
    return opened
      .function(LOCK_FUNCTION, { varargs: true }, () => null)
      .function('convert_to', (text: string, _encoding: string) => text)
      .function('sha256', (text: string) => createHash('sha256').update(text).digest('hex'))
      .function('encode', (hex: string, _format: string) => hex);
  });

  const prepare = (text: string): SqliteStatement => {
    // `begin immediate` makes a second writer wait. Upgrading a read lock later would fail instead.
    const statement = withClearErrors(path, () =>
      connection.prepare<unknown[], unknown[]>(text === 'begin' ? 'begin immediate' : text),
    );
    const toRow = statement.reader ? rowMaker(statement.raw()) : () => null;
    const all: SqliteStatement['all'] = (parameters) =>
      withClearErrors(path, () => statement.all(parameters)).map(toRow);
    return {
      reader: statement.reader,
      all,
      iterate: (parameters) => all(parameters).values(),
      run: (parameters) =>
        // SQLite rolls back by itself on a full disk, and a second rollback would hide that error.
        text === 'rollback' && !connection.inTransaction
          ? { changes: 0, lastInsertRowid: 0 }
          : withClearErrors(path, () => statement.run(parameters)),
    };
  };
  const statements = new LRUCache<string, SqliteStatement>({ max: 500, memoMethod: prepare });
  return {
    // A pragma may take effect when it is prepared, so it is prepared each time.
    prepare: (text) => (text.startsWith('pragma') ? prepare(text) : statements.memo(text)),
    close: () => connection.close(),
  };
}

/** Building row objects here takes a third less time than letting the driver do it. */
function rowMaker(statement: Database.Statement): (cells: unknown[]) => object {
  const names = statement.columns().map(({ name }) => name);
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  return (cells) => {
    const row = { ...blank };
    for (let i = 0; i < names.length; i++) row[names[i]!] = cells[i];
    return row;
  };
}

function diskFull(path: string, cause?: unknown): MemveilError {
  const reason = `The disk that holds ${basename(path)} is full. Free some space.`;
  return new MemveilError('storage_full', reason, { cause });
}

function withClearErrors<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const code = codeOf(cause) ?? '';
    const file = basename(path);
    if (code === 'SQLITE_FULL' || code === 'ENOSPC') throw diskFull(path, cause);
    if (code.startsWith('SQLITE_BUSY')) {
      const advice = 'Try again. If it lasts, end the program that has a transaction open on it.';
      throw new MemveilError('unavailable', `${file} is busy: another process has locked it. ${advice}`, {
        cause,
      });
    }
    if (/^(SQLITE_(IOERR|CANTOPEN|READONLY|CORRUPT|NOTADB)|EACCES|EROFS|ENOTDIR|EEXIST)/.test(code)) {
      throw new MemveilError(
        'unavailable',
        `${file} cannot be used (${code}). Check its permissions, or restore it.`,
        { cause },
      );
    }
    throw cause;
  }
}

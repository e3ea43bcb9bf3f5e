import { createHmac, randomBytes } from 'node:crypto';
import Sqlite from 'better-sqlite3';

/**
 * An import's notes on each row, in a temporary database that SQLite deletes when it is closed.
 * Keys are hashed under a secret that is never written, so nothing in it can be read back.
 */
export class Scratch {
  readonly #secret = randomBytes(32);
  readonly #database = new Sqlite('').exec(`
    PRAGMA cache_size = -4000;
    CREATE TABLE counts (key BLOB PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE ids (key BLOB PRIMARY KEY, id TEXT) WITHOUT ROWID;
    BEGIN`);
  readonly #count = this.#database.prepare<[Buffer], { count: number }>(
    'INSERT INTO counts VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count',
  );
  readonly #set = this.#database.prepare<[Buffer, string | null]>('REPLACE INTO ids VALUES (?, ?)');
  readonly #get = this.#database.prepare<[Buffer], { id: string | null }>('SELECT id FROM ids WHERE key = ?');

  /** Returns 1 the first time that it is given this text, 2 the second time, and so on. */
  occurrence(text: string): number {
    return this.#count.get(this.#hash(text))?.count ?? 1;
  }

  /** Records an exported record's new id. Null means that the record must not be imported. */
  setId(exported: string, id: string | null): void {
    this.#set.run(this.#hash(exported), id);
  }

  idOf(exported: string): string | null | undefined {
    return this.#get.get(this.#hash(exported))?.id;
  }

  close(): void {
    this.#database.close();
  }

  #hash(text: string): Buffer {
    return createHmac('sha256', this.#secret).update(text).digest().subarray(0, 16);
  }
}

import { createHmac, randomBytes } from 'node:crypto';
import Sqlite from 'better-sqlite3';

/**
 * What an import has to remember of every row, kept out of memory in a database that SQLite deletes when it is closed.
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

  /** 1 the first time that it is given this text, 2 the second, and so on. */
  occurrence(text: string): number {
    return this.#count.get(this.#hash(text))?.count ?? 1;
  }

  /** Notes the id that an exported record has here, or with null that it must not be here. */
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

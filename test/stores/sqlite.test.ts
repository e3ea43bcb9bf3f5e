import { join } from 'node:path';
import Database from 'better-sqlite3';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { preparedOver } from '../../src/stores/sql/prepared.js';
import { sqliteFile } from '../../src/stores/sql/sqlite.js';
import { temporaryFolder } from '../support/files.js';
import { times } from '../support/layers.js';

async function withNotes() {
  const path = join(temporaryFolder(), 'notes.db');
  const database = sqliteFile<{ notes: { id: string } }>(path);
  await sql`create table notes (id text primary key)`.execute(database.db);
  const outside = new Database(path, { readonly: true });
  onTestFinished(() => (outside.close(), database.close()));
  return {
    database,
    add: (tx, id: string) => tx.insertInto('notes').values({ id }).execute(),
    committed: () => outside.prepare('select id from notes order by id').pluck().all(),
  };
}

it('transactions that arrive together share a commit, and hear of it only once it is made', async () => {
  const { database, add, committed } = await withNotes();
  const seen = await Promise.all(
    ['a', 'b', 'c'].map(async (id) => {
      const during = await database.transact((tx) => add(tx, id).then(committed));
      return [during.join(''), committed().join('')];
    }),
  );
  expect(seen).toEqual(times(3, () => ['', 'abc']));
});

it('one that fails leaves nothing, and takes no other with it', async () => {
  const { database, add, committed } = await withNotes();
  const outcomes = await Promise.allSettled(
    [['a'], ['b', 'a'], ['c']].map((ids) =>
      database.transact(async (tx) => {
        for (const id of ids) await add(tx, id);
      }),
    ),
  );
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(committed()).toEqual(['a', 'c']);
});

it('a query that is prepared over a list answers for a list of any length', async () => {
  const { database, add } = await withNotes();
  const ids = times(600, (i) => `note-${String(i).padStart(3, '0')}`);
  await database.transact((tx) => Promise.all(ids.map((id) => add(tx, id))));
  const among = preparedOver((db, { not }, items) =>
    db.selectFrom('notes').select('id').where('id', '!=', not).where('id', 'in', items).orderBy('id'),
  );
  for (const length of [0, 1, 2, 2, 20, 21, 600]) {
    const found = await among(database.db, { not: ids[0] }, ids.slice(0, length));
    expect(found.map(({ id }) => id)).toEqual(ids.slice(1, length));
  }
});

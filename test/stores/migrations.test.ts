import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { durableSqlStore, type Migration } from '../../src/stores/sql/durable.js';
import { sqliteFile } from '../../src/stores/sql/sqlite.js';
import { createTables } from '../../src/stores/sql/tables.js';
import { temporaryFolder } from '../support/files.js';

const first: Migration = (schema) =>
  createTables(schema, { notes: { columns: { id: 'text' }, primaryKey: ['id'] } });
const second: Migration = (schema) => schema.alterTable('notes').addColumn('size', 'bigint').execute();
const broken: Migration = () => Promise.reject(new Error('broken migration'));

async function storeWithOneNote() {
  const database = sqliteFile(join(temporaryFolder(), 'test.db'));
  onTestFinished(() => database.db.destroy());
  const at = (...migrations: Migration[]) => durableSqlStore(database, 'test', migrations);
  await at(first).prepare('installation-1');
  await sql`insert into notes values ('kept')`.execute(database.db);
  return { at, notes: async () => (await sql`select * from notes`.execute(database.db)).rows };
}

it('applies only the migrations that a store lacks, and keeps its data', async () => {
  const { at, notes } = await storeWithOneNote();
  await at(first, second).prepare('installation-1');
  expect(await notes()).toEqual([{ id: 'kept', size: null }]);
  await expect(at(first).inspect()).rejects.toThrow(/newer memveil/);
});

it('undoes all of an upgrade that fails', async () => {
  const { at, notes } = await storeWithOneNote();
  await expect(at(first, second, broken).prepare('installation-1')).rejects.toThrow('broken migration');
  expect(await notes()).toEqual([{ id: 'kept' }]);
  expect(await at(first).inspect()).toBe('installation-1');
});

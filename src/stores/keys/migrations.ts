import type { Migration } from '../sql/durable.js';
import { createTables } from '../sql/tables.js';

export const MIGRATIONS: readonly Migration[] = [
  (schema) =>
    createTables(schema, {
      keys: {
        columns: {
          row: 'text',
          kind: 'text',
          id: 'text',
          wrapped: 'bytes',
          master: 'text',
          created_at: 'int',
          blank: 'int',
        },
        primaryKey: ['row'],
        indexes: [
          { on: ['kind', 'id'], unique: true, where: 'blank = 0' },
          { on: ['master'], where: 'blank = 0' },
        ],
      },
      master: { columns: { slot: 'int', id: 'text' }, primaryKey: ['slot'] },
      journal: { columns: { seq: 'int', event: 'text' }, primaryKey: ['seq'] },
    }),
  (schema) =>
    createTables(schema, {
      buckets: {
        columns: { tenant: 'text', bucket: 'text', space: 'text' },
        primaryKey: ['tenant', 'bucket', 'space'],
        indexes: [{ on: ['space'] }],
      },
      bucket_versions: { columns: { space: 'text', version: 'int' }, primaryKey: ['space'] },
    }),
];

import type { Kysely } from 'kysely';
import type { SpaceId } from '../../../domain/brands.js';
import type { Migration } from '../../sql/durable.js';
import { createTables } from '../../sql/tables.js';
import type { Block } from './matrix.js';

export interface VectorSchema {
  /** The newest points of each space, until there are enough for a block. */
  points: {
    space: SpaceId;
    id: string;
    record: string;
    at: number;
    expires_at: number | null;
    labels: string;
    vector: Buffer;
  };
  blocks: Block & { space: SpaceId; number: number; size: number };
  /** Which block holds each point. A point is either here or in `points`. */
  block_points: { space: SpaceId; id: string; block: number };
  /** Changes with every write to a space, so that a process can tell whether its matrix is current. */
  revisions: { space: SpaceId; revision: string };
}

export type VectorDb = Kysely<VectorSchema>;

export const MIGRATIONS: readonly Migration[] = [
  (schema) =>
    createTables(schema, {
      points: {
        columns: {
          space: 'text',
          id: 'text',
          record: 'text',
          at: 'int',
          expires_at: 'int?',
          labels: 'text',
          vector: 'bytes',
        },
        primaryKey: ['space', 'id'],
      },
      revisions: { columns: { space: 'text', revision: 'text' }, primaryKey: ['space'] },
    }),
  (schema) =>
    createTables(schema, {
      blocks: {
        columns: { space: 'text', number: 'int', size: 'int', points: 'text', cells: 'bytes' },
        primaryKey: ['space', 'number'],
      },
      block_points: { columns: { space: 'text', id: 'text', block: 'int' }, primaryKey: ['space', 'id'] },
    }),
];

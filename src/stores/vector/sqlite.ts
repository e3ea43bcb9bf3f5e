import { randomUUID } from 'node:crypto';
import type { Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Blind, SpaceId, Turned } from '../../domain/brands.js';
import { KeyedLock } from '../../domain/keyed-lock.js';
import { COUNT, inSlices } from '../sql/database.js';
import { durableSqlStore, type Migration } from '../sql/durable.js';
import { sqliteFile } from '../sql/sqlite.js';
import { createTables } from '../sql/tables.js';
import { Matrix } from './matrix.js';
import type { Point, VectorStore } from './port.js';

interface VectorSchema {
  points: {
    space: SpaceId;
    id: string;
    record: string;
    at: number;
    expires_at: number | null;
    labels: string;
    vector: Buffer;
  };
  /** Changes with every write to a space, so that a process can tell whether its matrix is current. */
  revisions: { space: SpaceId; revision: string };
}

const MIGRATIONS: readonly Migration[] = [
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
];

const LOADED_BYTES = 96 * 1024 * 1024;

/** The embedded vector store: rows in SQLite, and exact search over the spaces last used, held in memory. */
export function sqliteVectors(path: string): VectorStore {
  const database = sqliteFile<VectorSchema>(path);
  const { db } = database;
  const lock = new KeyedLock();
  const loaded = new LRUCache<SpaceId, { revision: string | null; matrix: Matrix }>({
    maxSize: LOADED_BYTES,
    // A space larger than the whole budget is still kept, alone.
    sizeCalculation: ({ matrix }) => Math.min(matrix.bytes, LOADED_BYTES),
  });

  async function matrixOf(space: SpaceId): Promise<Matrix> {
    const revision = await revisionOf(db, space);
    const held = loaded.get(space);
    if (held?.revision === revision) return held.matrix;
    const matrix = new Matrix();
    matrix.put((await db.selectFrom('points').selectAll().where('space', '=', space).execute()).map(toPoint));
    loaded.set(space, { revision, matrix });
    return matrix;
  }

  /** Changes a space's rows, and its matrix too if that was current. Answers whether any points are left. */
  function change(
    space: SpaceId,
    inRows: (tx: Kysely<VectorSchema>) => Promise<unknown>,
    inMatrix: (matrix: Matrix) => void,
  ): Promise<boolean> {
    return lock.run(space, async () => {
      const [before, revision] = await db.transaction().execute(async (tx) => {
        await inRows(tx);
        return [await revisionOf(tx, space), await nextRevision(tx, space)] as const;
      });
      const held = loaded.peek(space);
      loaded.delete(space);
      if (held?.revision === before && revision !== null) {
        inMatrix(held.matrix);
        loaded.set(space, { revision, matrix: held.matrix });
      }
      return revision !== null;
    });
  }

  return {
    ...durableSqlStore(database, 'vector', MIGRATIONS),

    async put(space, points) {
      const rows = points.map((point) => toRow(space, point));
      await change(
        space,
        (tx) => inSlices(rows, (slice) => tx.replaceInto('points').values(slice)),
        (matrix) => matrix.put(points),
      );
    },

    search: (space, search) => lock.run(space, async () => (await matrixOf(space)).search(search)),

    async remove(space, ids) {
      if (ids.length === 0) return;
      const anyLeft = await change(
        space,
        (tx) =>
          inSlices(ids, (slice) =>
            tx.deleteFrom('points').where('space', '=', space).where('id', 'in', slice),
          ),
        (matrix) => matrix.remove(ids),
      );
      if (!anyLeft) await database.scrub();
    },

    async count(space, ids) {
      const counts = await inSlices(ids, (slice) =>
        db.selectFrom('points').select(COUNT).where('space', '=', space).where('id', 'in', slice),
      );
      return counts.reduce((sum, { count }) => sum + count, 0);
    },

    clear: () =>
      db.transaction().execute(async (tx) => {
        await tx.deleteFrom('points').execute();
        await tx.deleteFrom('revisions').execute();
      }),
  };
}

async function revisionOf(db: Kysely<VectorSchema>, space: SpaceId): Promise<string | null> {
  const row = await db
    .selectFrom('revisions')
    .select('revision')
    .where('space', '=', space)
    .executeTakeFirst();
  return row?.revision ?? null;
}

/** An empty space has no revision, so that nothing of an erased one is left. */
async function nextRevision(tx: Kysely<VectorSchema>, space: SpaceId): Promise<string | null> {
  if (!(await tx.selectFrom('points').select('id').where('space', '=', space).limit(1).executeTakeFirst())) {
    await tx.deleteFrom('revisions').where('space', '=', space).execute();
    return null;
  }
  const revision = randomUUID();
  await tx.replaceInto('revisions').values({ space, revision }).execute();
  return revision;
}

function toRow(space: SpaceId, { id, record, at, expiresAt, labels, vector }: Point): VectorSchema['points'] {
  const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
  return { space, id, record, at, expires_at: expiresAt, labels: JSON.stringify(labels), vector: bytes };
}

function toPoint({ id, record, at, expires_at, labels, vector }: VectorSchema['points']): Point {
  const turned = new Float32Array(new Uint8Array(vector).buffer) as Turned;
  return { id, record, at, expiresAt: expires_at, labels: JSON.parse(labels) as Blind[], vector: turned };
}

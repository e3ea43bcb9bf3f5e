import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { sql, type Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Blind, SpaceId, Turned } from '../../domain/brands.js';
import { KeyedLock } from '../../platform/keyed-lock.js';
import { chunks } from '../../platform/lists.js';
import { COUNT, inSlices } from '../sql/database.js';
import { durableSqlStore, type Migration } from '../sql/durable.js';
import { inserting, prepared } from '../sql/prepared.js';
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

type VectorDb = Kysely<VectorSchema>;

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

/** Room for 100,000 vectors of the default model. */
const LOADED_BYTES = 110_000_000;
/** Caps the number of cached spaces. Small spaces reload quickly, and need not fill `LOADED_BYTES`. */
const LOADED_SPACES = 800;
/** Loading a space yields to the event loop after each page of this many rows. */
const PAGE = 100;
const ROW = sql<number>`rowid`;

const rowsOf = prepared((db: VectorDb, { space }: { space: SpaceId }) =>
  db.selectFrom('points').select(ROW.as('row')).where('space', '=', space).orderBy(ROW),
);
/** The unary plus keeps SQLite from using the index on `space`. */
const pointsIn = prepared((db: VectorDb, { space, rows }: { space: SpaceId; rows: string }) =>
  db
    .selectFrom('points')
    .select(['id', 'record', 'at', 'expires_at', 'labels', 'vector'])
    .where(ROW, 'in', sql<number>`(select value from json_each(${rows}))`)
    .where(sql`+space`, '=', space),
);
const putPoints = inserting((db: VectorDb, rows: VectorSchema['points'][]) =>
  db.replaceInto('points').values(rows),
);
const readRevision = prepared((db: VectorDb, { space }: { space: SpaceId }) =>
  db.selectFrom('revisions').select('revision').where('space', '=', space),
);
const putRevision = prepared((db: VectorDb, row: VectorSchema['revisions']) =>
  db.replaceInto('revisions').values(row),
);
const anyPoint = prepared((db: VectorDb, { space }: { space: SpaceId }) =>
  db.selectFrom('points').select('id').where('space', '=', space).limit(1),
);

/** The embedded vector store: rows in SQLite, and exhaustive search over the spaces last used, held in memory. */
export function sqliteVectors(path: string): VectorStore {
  const database = sqliteFile<VectorSchema>(path);
  const { db } = database;
  const lock = new KeyedLock();
  const loaded = new LRUCache<SpaceId, { revision: string | null; matrix: Matrix }>({
    max: LOADED_SPACES,
    maxSize: LOADED_BYTES,
    // A space larger than the whole budget is still kept, alone.
    sizeCalculation: ({ matrix }) => Math.min(matrix.bytes, LOADED_BYTES),
  });

  async function matrixOf(space: SpaceId): Promise<Matrix> {
    const revision = await revisionOf(db, space);
    const cached = loaded.get(space);
    if (cached?.revision === revision) return cached.matrix;
    // If another process writes meanwhile, the revision is an old one, and the next search loads again.
    const matrix = await loadMatrix(db, space);
    loaded.set(space, { revision, matrix });
    return matrix;
  }

  /** Changes a space's rows, and its cached matrix if that is current. Returns whether any points are left. */
  function change(
    space: SpaceId,
    inRows: (tx: VectorDb) => Promise<unknown>,
    inMatrix: (matrix: Matrix) => void,
  ): Promise<boolean> {
    return lock.run(space, async () => {
      const [before, revision] = await database.transact(async (tx) => {
        await inRows(tx);
        return [await revisionOf(tx, space), await nextRevision(tx, space)] as const;
      });
      const cached = loaded.peek(space);
      loaded.delete(space);
      if (cached?.revision === before && revision !== null) {
        inMatrix(cached.matrix);
        loaded.set(space, { revision, matrix: cached.matrix });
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
        (tx) => putPoints(tx, rows),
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

/** Reads in rowid order, which is sequential in the file. Reading in id order would seek at random. */
async function loadMatrix(db: VectorDb, space: SpaceId): Promise<Matrix> {
  const rows = (await rowsOf(db, { space })).rows.map(({ row }) => row);
  const matrix = new Matrix(rows.length);
  for (const [number, page] of chunks(rows, PAGE).entries()) {
    if (number > 0) await setImmediate();
    matrix.put((await pointsIn(db, { space, rows: JSON.stringify(page) })).rows.map(toPoint));
  }
  return matrix;
}

async function revisionOf(db: VectorDb, space: SpaceId): Promise<string | null> {
  return (await readRevision(db, { space })).rows[0]?.revision ?? null;
}

/** An empty space has no revision row, so that an erased space leaves nothing behind. */
async function nextRevision(tx: VectorDb, space: SpaceId): Promise<string | null> {
  if ((await anyPoint(tx, { space })).rows.length === 0) {
    await tx.deleteFrom('revisions').where('space', '=', space).execute();
    return null;
  }
  const revision = randomUUID();
  await putRevision(tx, { space, revision });
  return revision;
}

function toRow(space: SpaceId, { id, record, at, expiresAt, labels, vector }: Point): VectorSchema['points'] {
  const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
  return { space, id, record, at, expires_at: expiresAt, labels: JSON.stringify(labels), vector: bytes };
}

function toPoint({
  id,
  record,
  at,
  expires_at,
  labels,
  vector,
}: Omit<VectorSchema['points'], 'space'>): Point {
  // The driver gives each blob a buffer of its own, so it is aligned.
  const rotated = new Float32Array(vector.buffer, vector.byteOffset, vector.byteLength / 4) as Turned;
  return { id, record, at, expiresAt: expires_at, labels: JSON.parse(labels) as Blind[], vector: rotated };
}

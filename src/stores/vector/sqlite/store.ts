import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { SpaceId } from '../../../domain/brands.js';
import { KeyedLock } from '../../../platform/keyed-lock.js';
import { durableSqlStore } from '../../sql/durable.js';
import { prepared } from '../../sql/prepared.js';
import { sqliteFile } from '../../sql/sqlite.js';
import type { VectorStore } from '../port.js';
import type { Matrix } from './matrix.js';
import { countPoints, hasPoints, loadMatrix, putPoints, removePoints } from './rows.js';
import { MIGRATIONS, type VectorDb, type VectorSchema } from './schema.js';

/** About 130,000 chat messages with the default model, which is as many as the keyword indexes keep. */
const LOADED_BYTES = 220_000_000;
/** Caps the number of cached spaces. Small spaces reload quickly, and need not fill `LOADED_BYTES`. */
const LOADED_SPACES = 400;

const readRevision = prepared((db: VectorDb, { space }: { space: SpaceId }) =>
  db.selectFrom('revisions').select('revision').where('space', '=', space),
);
const putRevision = prepared((db: VectorDb, row: VectorSchema['revisions']) =>
  db.replaceInto('revisions').values(row),
);

/** The embedded vector store: points in SQLite, and exhaustive search over the spaces last used, held in memory. */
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
      await change(
        space,
        (tx) => putPoints(tx, space, points),
        (matrix) => matrix.put(points),
      );
    },

    search: (space, search) => lock.run(space, async () => (await matrixOf(space)).search(search)),

    async remove(space, ids) {
      if (ids.length === 0) return;
      const anyLeft = await change(
        space,
        (tx) => removePoints(tx, space, ids),
        (matrix) => matrix.remove(ids),
      );
      if (!anyLeft) await database.scrub();
    },

    count: (space, ids) => countPoints(db, space, ids),

    clear: () =>
      db.transaction().execute(async (tx) => {
        for (const table of ['points', 'blocks', 'block_points', 'revisions'] as const)
          await tx.deleteFrom(table).execute();
      }),
  };
}

async function revisionOf(db: VectorDb, space: SpaceId): Promise<string | null> {
  return (await readRevision(db, { space })).rows[0]?.revision ?? null;
}

/** An empty space has no revision row, so that an erased space leaves nothing behind. */
async function nextRevision(tx: VectorDb, space: SpaceId): Promise<string | null> {
  if (!(await hasPoints(tx, space))) {
    await tx.deleteFrom('revisions').where('space', '=', space).execute();
    return null;
  }
  const revision = randomUUID();
  await putRevision(tx, { space, revision });
  return revision;
}

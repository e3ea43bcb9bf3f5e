/**
 * How a space's points lie in the file. A new point gets a row of its own, which is cheap to write. Rows are then
 * folded into blocks, which are half the size and load with one copy.
 */
import { sql } from 'kysely';
import type { Blind, SpaceId, Turned } from '../../../domain/brands.js';
import { chunks, groupBy, idsOf } from '../../../platform/lists.js';
import { giveWay, pause } from '../../../platform/pause.js';
import { COUNT, inSlices } from '../../sql/database.js';
import { inserting, prepared, preparedOver } from '../../sql/prepared.js';
import type { Point } from '../port.js';
import { Matrix } from './matrix.js';
import type { VectorDb, VectorSchema } from './schema.js';

/** Removing one point rewrites its block, so a block is small. */
const POINTS_PER_BLOCK = 64;
/** A store from before there were blocks is converted by its writes, so many blocks at a time. */
const EXTRA_BLOCKS_PER_PUT = 8;
/** So many blocks load in under half a millisecond. */
const BLOCKS_PER_STEP = 2;
const ROW = sql<number>`rowid`;

interface InSpace {
  space: SpaceId;
}

/** In rowid order, which is sequential in the file. Reading in id order would seek at random. */
const looseRows = prepared((db: VectorDb, { space }: InSpace) =>
  db.selectFrom('points').select(ROW.as('row')).where('space', '=', space).orderBy(ROW),
);
/** The unary plus keeps SQLite from using the index on `space`. */
const pointsIn = prepared((db: VectorDb, { space, rows }: InSpace & { rows: string }) =>
  db
    .selectFrom('points')
    .select(['id', 'record', 'at', 'expires_at', 'labels', 'vector'])
    .where(ROW, 'in', sql<number>`(select value from json_each(${rows}))`)
    .where(sql`+space`, '=', space),
);
const putRows = inserting((db: VectorDb, rows: VectorSchema['points'][]) =>
  db.replaceInto('points').values(rows),
);
const blocksOf = prepared((db: VectorDb, { space }: InSpace) =>
  db.selectFrom('blocks').select(['number', 'size']).where('space', '=', space).orderBy('number'),
);
const blockAt = prepared((db: VectorDb, { space, number }: InSpace & { number: number }) =>
  db.selectFrom('blocks').select(['points', 'cells']).where('space', '=', space).where('number', '=', number),
);
const takeOutOfBlocks = preparedOver((db: VectorDb, { space }: InSpace, ids: string[]) =>
  db.deleteFrom('block_points').where('space', '=', space).where('id', 'in', ids).returning(['id', 'block']),
);
const anyPoint = prepared((db: VectorDb, { space }: InSpace) =>
  db
    .selectFrom('points')
    .select('space')
    .where('space', '=', space)
    .unionAll(db.selectFrom('blocks').select('space').where('space', '=', space))
    .limit(1),
);

/** Rows are read before blocks, so a point that another process folds meanwhile comes twice, and is not missed. */
export async function loadMatrix(db: VectorDb, space: SpaceId): Promise<Matrix> {
  const rows = await looseRowsOf(db, space);
  const inBlocks = (await blocksOf(db, { space })).rows.reduce((sum, { size }) => sum + size, 0);
  const matrix = new Matrix(rows.length + inBlocks);
  for (const page of chunks(rows, POINTS_PER_BLOCK)) {
    if (matrix.size > 0) await giveWay();
    matrix.add(await pointsAt(db, space, page));
  }
  for (const [i, { number }] of (await blocksOf(db, { space })).rows.entries()) {
    if ((i + 1) % BLOCKS_PER_STEP === 0) await giveWay();
    for (const block of (await blockAt(db, { space, number })).rows) matrix.addBlock(block);
  }
  return matrix;
}

export async function putPoints(tx: VectorDb, space: SpaceId, points: readonly Point[]): Promise<void> {
  await removeFromBlocks(tx, space, idsOf(points));
  await putRows(
    tx,
    points.map((point) => toRow(space, point)),
  );
  const full = chunks(await looseRowsOf(tx, space), POINTS_PER_BLOCK).filter(
    ({ length }) => length === POINTS_PER_BLOCK,
  );
  for (const rows of full.slice(0, points.length / POINTS_PER_BLOCK + EXTRA_BLOCKS_PER_PUT)) {
    await pause();
    await fold(tx, space, await pointsAt(tx, space, rows));
  }
}

export async function removePoints(tx: VectorDb, space: SpaceId, ids: readonly string[]): Promise<void> {
  await removeRows(tx, space, ids);
  await removeFromBlocks(tx, space, ids);
}

export async function countPoints(db: VectorDb, space: SpaceId, ids: readonly string[]): Promise<number> {
  const counts = await inSlices(ids, (slice) => {
    const countIn = (table: 'points' | 'block_points') =>
      db.selectFrom(table).select(COUNT).where('space', '=', space).where('id', 'in', slice);
    return countIn('points').unionAll(countIn('block_points'));
  });
  return counts.reduce((sum, { count }) => sum + count, 0);
}

export async function hasPoints(db: VectorDb, space: SpaceId): Promise<boolean> {
  return (await anyPoint(db, { space })).rows.length > 0;
}

async function fold(tx: VectorDb, space: SpaceId, points: readonly Point[]): Promise<void> {
  const number = ((await blocksOf(tx, { space })).rows.at(-1)?.number ?? 0) + 1;
  const matrix = new Matrix();
  matrix.add(points);
  await putBlock(tx, space, number, matrix);
  await tx
    .insertInto('block_points')
    .values(points.map(({ id }) => ({ space, id, block: number })))
    .execute();
  await removeRows(tx, space, idsOf(points));
}

async function removeFromBlocks(tx: VectorDb, space: SpaceId, ids: readonly string[]): Promise<void> {
  for (const [number, points] of groupBy(await takeOutOfBlocks(tx, { space }, ids), ({ block }) => block)) {
    await pause();
    const matrix = new Matrix();
    for (const block of (await blockAt(tx, { space, number })).rows) matrix.addBlock(block);
    matrix.remove(idsOf(points));
    await tx.deleteFrom('blocks').where('space', '=', space).where('number', '=', number).execute();
    if (matrix.size > 0) await putBlock(tx, space, number, matrix);
  }
}

async function putBlock(tx: VectorDb, space: SpaceId, number: number, matrix: Matrix): Promise<void> {
  await tx
    .insertInto('blocks')
    .values({ space, number, size: matrix.size, ...matrix.toBlock() })
    .execute();
}

async function removeRows(tx: VectorDb, space: SpaceId, ids: readonly string[]): Promise<void> {
  await inSlices(ids, (slice) => tx.deleteFrom('points').where('space', '=', space).where('id', 'in', slice));
}

async function looseRowsOf(db: VectorDb, space: SpaceId): Promise<number[]> {
  return (await looseRows(db, { space })).rows.map(({ row }) => row);
}

async function pointsAt(db: VectorDb, space: SpaceId, rows: readonly number[]): Promise<Point[]> {
  return (await pointsIn(db, { space, rows: JSON.stringify(rows) })).rows.map(toPoint);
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

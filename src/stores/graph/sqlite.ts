import type { Kysely } from 'kysely';
import type { Blind, SpaceId } from '../../domain/brands.js';
import { distinct } from '../../platform/lists.js';
import { COUNT, countOf, inSlices } from '../sql/database.js';
import { durableSqlStore, type Migration } from '../sql/durable.js';
import { preparedOver } from '../sql/prepared.js';
import { sqliteFile } from '../sql/sqlite.js';
import { createTables } from '../sql/tables.js';
import type { GraphStore, Step, Walk } from './port.js';

interface GraphSchema {
  edges: {
    space: SpaceId;
    id: string;
    version: number;
    subject: Blind;
    predicate: Blind;
    object: Blind;
    valid_from: number;
    valid_until: number | null;
    expires_at: number | null;
  };
}

const MIGRATIONS: readonly Migration[] = [
  (schema) =>
    createTables(schema, {
      edges: {
        columns: {
          space: 'text',
          id: 'text',
          version: 'int',
          subject: 'text',
          predicate: 'text',
          object: 'text',
          valid_from: 'int',
          valid_until: 'int?',
          expires_at: 'int?',
        },
        primaryKey: ['space', 'id'],
        indexes: [{ on: ['space', 'subject'] }],
      },
    }),
];

const outgoingEdges = preparedOver(
  (
    db: Kysely<GraphSchema>,
    { space, validAt, now }: { space: SpaceId } & Pick<Walk, 'validAt' | 'now'>,
    entities: Blind[],
  ) =>
    db
      .selectFrom('edges')
      .select(['id', 'predicate', 'object', 'valid_from'])
      .where('space', '=', space)
      .where('subject', 'in', entities)
      .where('valid_from', '<=', validAt)
      .where((eb) => eb('valid_until', 'is', null).or('valid_until', '>', validAt))
      .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now)),
);

/** The embedded graph: a table of edges, in which entities are the keys at their ends. */
export function sqliteGraph(path: string): GraphStore {
  const database = sqliteFile<GraphSchema>(path);
  const { db } = database;

  return {
    ...durableSqlStore(database, 'graph', MIGRATIONS),

    async put(space, edges) {
      const rows = edges.map(({ validFrom, validUntil, expiresAt, ...edge }) => ({
        ...edge,
        space,
        valid_from: validFrom,
        valid_until: validUntil,
        expires_at: expiresAt,
      }));
      await inSlices(rows, (slice) =>
        db
          .insertInto('edges')
          .values(slice)
          .onConflict((conflict) =>
            conflict
              .columns(['space', 'id'])
              .doUpdateSet((eb) => ({
                version: eb.ref('excluded.version'),
                valid_from: eb.ref('excluded.valid_from'),
                valid_until: eb.ref('excluded.valid_until'),
                expires_at: eb.ref('excluded.expires_at'),
              }))
              .whereRef('excluded.version', '>', 'edges.version'),
          ),
      );
    },

    async walk(space, { predicates, validAt, now, ...walk }) {
      const steps: Step[] = [];
      const visited = new Set<Blind>();
      let frontier = distinct(walk.from);
      for (let depth = 1; depth <= walk.depth && steps.length < walk.limit; depth++) {
        for (const entity of frontier) visited.add(entity);
        const all = await outgoingEdges(db, { space, validAt, now }, frontier);
        const edges = predicates ? all.filter(({ predicate }) => predicates.includes(predicate)) : all;
        for (const { id } of edges.toSorted((a, b) => b.valid_from - a.valid_from)) steps.push({ id, depth });
        frontier = distinct(edges.map(({ object }) => object)).filter((entity) => !visited.has(entity));
      }
      return steps.slice(0, walk.limit);
    },

    async remove(space, ids) {
      await inSlices(ids, (slice) =>
        db.deleteFrom('edges').where('space', '=', space).where('id', 'in', slice),
      );
    },

    async removeSpace(space) {
      await db.deleteFrom('edges').where('space', '=', space).execute();
      await database.scrub();
    },

    count: (space) => countOf(db.selectFrom('edges').select(COUNT).where('space', '=', space)),

    async clear() {
      await db.deleteFrom('edges').execute();
    },
  };
}

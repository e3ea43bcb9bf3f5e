import { sql, type Expression, type SqlBool } from 'kysely';
import type { Blind, SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../platform/time.js';
import { FENCE } from './schema.js';

/** The row's space is not fenced. Only its erasure may touch a fenced space. */
export function inOpenSpace(table: string): Expression<SqlBool> {
  return sql<SqlBool>`exists (select 1 from spaces where spaces.id = ${sql.ref(`${table}.space`)} and spaces.fenced = 0)`;
}

/**
 * The row's space is not in `except`, not fenced and not held. A record's owner is not fenced or held either. A
 * restriction keeps everything that was not deleted.
 */
export function mayBePurged(
  table: 'records' | 'vault',
  except: readonly SpaceId[] = [],
): Expression<SqlBool> {
  const space = sql.ref(`${table}.space`);
  const isDeleted = table === 'records' ? sql`records.deleted_at is not null` : sql`false`;
  const isFree = (id: Expression<unknown>) => sql<SqlBool>`exists (
    select 1 from spaces
    where spaces.id = ${id} and spaces.fenced = 0 and spaces.held = 0 and (spaces.restricted_at is null or ${isDeleted})
  )`;
  const free =
    table === 'vault'
      ? isFree(space)
      : sql<SqlBool>`${isFree(space)} and (records.owner = records.space or ${isFree(sql.ref('records.owner'))})`;
  return except.length === 0 ? free : sql<SqlBool>`${free} and ${space} not in (${sql.join(except)})`;
}

/** The record is neither deleted nor expired. */
export function recordIsLive(now: Instant, table = 'records'): Expression<SqlBool> {
  const [deletedAt, expiresAt] = [sql.ref(`${table}.deleted_at`), sql.ref(`${table}.expires_at`)];
  return sql<SqlBool>`${deletedAt} is null and (${expiresAt} is null or ${expiresAt} > ${now})`;
}

export function recordIsFor(agent: Blind): Expression<SqlBool> {
  return sql<SqlBool>`(records.private = 0 or records.agent = ${agent})`;
}

/** A team's record about a user. The wording must match the partial index's condition, or the index is not used. */
export const IS_ABOUT_A_USER = sql<SqlBool>`records.owner <> records.space`;

/** A hold protects the space. A team's space is protected by a hold on any user that it has records about. */
export const SPACE_IS_HELD = sql<SqlBool>`(spaces.held = 1 or (spaces.team is not null and spaces.fenced < ${sql.lit(FENCE.committed)} and exists (
  select 1 from records join spaces owners on owners.id = records.owner
  where records.space = spaces.id and ${IS_ABOUT_A_USER} and owners.held = 1
)))`;

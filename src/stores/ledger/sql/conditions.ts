import { sql, type Expression, type SqlBool } from 'kysely';
import type { SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../domain/time.js';

/** The row's space takes changes. A fenced space is left to its erasure. */
export function inOpenSpace(table: string): Expression<SqlBool> {
  return sql<SqlBool>`exists (select 1 from spaces where spaces.id = ${sql.ref(`${table}.space`)} and spaces.fenced = 0)`;
}

/** The row's space is open, is under no hold, and is none of `except`. */
export function mayBePurged(table: string, except: readonly SpaceId[] = []): Expression<SqlBool> {
  const space = sql.ref(`${table}.space`);
  const free = sql<SqlBool>`exists (select 1 from spaces where spaces.id = ${space} and spaces.fenced = 0 and spaces.held = 0)`;
  return except.length === 0 ? free : sql<SqlBool>`${free} and ${space} not in (${sql.join(except)})`;
}

/** The record is neither deleted nor expired. */
export function recordIsLive(now: Instant): Expression<SqlBool> {
  return sql<SqlBool>`records.deleted_at is null and (records.expires_at is null or records.expires_at > ${now})`;
}

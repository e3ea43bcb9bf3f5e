import { sql, type Expression, type SqlBool } from 'kysely';
import type { SpaceId } from '../../../domain/brands.js';
import type { Instant } from '../../../domain/time.js';

/** The row's space takes changes and is none of `except`. A fenced space is left to its erasure. */
export function inOpenSpace(table: string, except: readonly SpaceId[] = []): Expression<SqlBool> {
  const space = sql.ref(`${table}.space`);
  const open = sql<SqlBool>`exists (select 1 from spaces where spaces.id = ${space} and spaces.fenced = 0)`;
  return except.length === 0 ? open : sql<SqlBool>`${open} and ${space} not in (${sql.join(except)})`;
}

/** The record is neither deleted nor expired. */
export function recordIsLive(now: Instant): Expression<SqlBool> {
  return sql<SqlBool>`records.deleted_at is null and (records.expires_at is null or records.expires_at > ${now})`;
}

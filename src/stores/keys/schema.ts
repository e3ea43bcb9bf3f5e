import { sql, type SqlBool } from 'kysely';
import type { Blind, SpaceId, WrappedKey } from '../../domain/brands.js';
import type { JournalRow, KeyKind } from './port.js';

export interface KeySchema {
  /**
   * A row is never deleted or resized: a destroyed key is overwritten with zeros in place. Otherwise SQLite would
   * move rows between pages, which leaves copies in free space even with `secure_delete`.
   */
  keys: {
    row: string;
    kind: KeyKind;
    id: string;
    wrapped: WrappedKey;
    master: string;
    created_at: number;
    blank: 0 | 1;
  };
  /** One row. */
  master: { slot: 1; id: string };
  journal: JournalRow;
  buckets: { tenant: string; bucket: Blind; space: SpaceId };
  /** The version of each space's vault that its buckets were made from. */
  bucket_versions: { space: SpaceId; version: number };
}

/** A literal and not a parameter, so that the partial indexes apply. */
export const NOT_DESTROYED = sql<SqlBool>`blank = 0`;

import type { WrappedKey } from '../../domain/brands.js';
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
}

import type { WrappedKey } from '../../domain/brands.js';
import type { JournalRow, KeyKind } from './port.js';

export interface KeySchema {
  /**
   * A row is never deleted and never changes its size: a key is blanked where it lies. Otherwise SQLite would move
   * rows between pages, and that leaves copies of them in free space, even with `secure_delete`.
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

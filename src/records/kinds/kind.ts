import type { ExportLine } from '../../contract/compliance/export.js';
import type { Blind, MaskedText } from '../../domain/brands.js';
import type { LedgerRecord, MemoryBody } from '../../domain/records.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { View } from '../view.js';

/** How the names in a record change when a merge copies it to another user. */
export interface Renaming {
  /** Gives each token its new number. */
  text(this: void, masked: string): MaskedText;
  /** The id of another record's copy. */
  id(this: void, id: string): string;
  /** The other user's keyed hash of the same name or step. */
  key(this: void, key: Blind): Blind;
}

/** What a record's labels were made from. */
export type Origin = Pick<MemoryBody, 'agent' | 'sessionId'> &
  Partial<Pick<MemoryBody, 'title' | 'tags' | 'metadata'>>;

/** How one kind of record is sealed, shown, exported, copied and forgotten. Every field is required. */
export interface Kind<R extends LedgerRecord, Shown = unknown> {
  /** Every masked text that is sealed in the record. A deletion by value searches them. */
  sealedTexts(space: OpenSpace, record: R): string[];
  /** The record as the API shows it. */
  present(view: View, record: R): Shown;
  /** The record's line in a user's export, made from the result of `present`. */
  exportLine(shown: Shown, view: View, record: R): ExportLine;

  originOf(space: OpenSpace, record: R): Origin;
  /** The body of the record's copy in a merge. Null means that the record is not copied, because it can be made again. */
  copiedBody(space: OpenSpace, record: R, renaming: Renaming): object | null;

  /** The heading under which a deletion or a sweep counts the record. */
  countedAs: 'memories' | 'facts' | 'others';
  /** The record after some of its sources are deleted. Null means that the record is deleted too. */
  withoutSources(space: OpenSpace, record: R, deleted: ReadonlySet<string>): R | null;
  /** Whether a change may drop a personal value, which an older backup then still contains. */
  dropsValues: boolean;
}

/** For `withoutSources`: the record is deleted with any one of its sources. */
export const goesWithAnySource = (): null => null;

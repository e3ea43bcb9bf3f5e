import type { ExportLine } from '../../contract/compliance/export.js';
import type { LedgerRecord } from '../../domain/records.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { View } from '../view.js';

/** How one kind of record is sealed, shown, exported and forgotten. No field is optional, so a kind cannot leave one out. */
export interface Kind<R extends LedgerRecord, Shown = unknown> {
  /** Every masked text that is sealed in the record. A deletion by value searches them. */
  sealedTexts(space: OpenSpace, record: R): string[];
  /** The record as the API shows it. */
  present(view: View, record: R): Shown;
  /** Its line in a user's export, made from what `present` gave. */
  exportLine(shown: Shown, view: View, record: R): ExportLine;

  /** The heading under which a deletion or a sweep counts it. */
  countedAs: 'memories' | 'facts' | 'others';
  /** What is left of the record once some of its sources are deleted. Null deletes it with them. */
  withoutSources(space: OpenSpace, record: R, deleted: ReadonlySet<string>): R | null;
  /** Whether a change may drop a personal value from it. An older backup can then hold a value that the record no longer has. */
  dropsValues: boolean;
}

/** For `withoutSources`: the record is deleted with any one of its sources. */
export const goesWithAnySource = (): null => null;

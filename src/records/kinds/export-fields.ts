/** The fields that export lines of several kinds share. */
import type { ExportLine } from '../../contract/compliance/export.js';
import { isLive, type FactBody, type LedgerRecord } from '../../domain/records.js';
import { hasPassed, toIso } from '../../platform/time.js';
import type { View } from '../view.js';

type RecordState = Pick<
  ExportLine & { type: 'memory' },
  'state' | 'deletedAt' | 'explicitExpiry' | 'private' | 'sources'
>;

export function stateOf({ now }: View, record: LedgerRecord): RecordState['state'] {
  return record.deletedAt !== null ? 'deleted' : isLive(record, now) ? 'live' : 'expired';
}

/** The fields that an import needs to store a memory or a fact as it was. */
export function recordStateOf(
  view: View,
  record: LedgerRecord,
  sourceIds: FactBody['sourceIds'] = {},
): RecordState {
  return {
    state: stateOf(view, record),
    deletedAt: toIso(record.deletedAt),
    explicitExpiry: record.explicitExpiry,
    private: record.private,
    sources: record.sources
      .filter(({ expiresAt }) => view.held || !hasPassed(expiresAt, view.now))
      .map(({ id, at, expiresAt }) => ({
        memoryId: id,
        sourceId: sourceIds[id] ?? null,
        at: toIso(at),
        expiresAt: toIso(expiresAt),
      })),
  };
}

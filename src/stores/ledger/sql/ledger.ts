import type { SqlDatabase } from '../../sql/database.js';
import { durableSqlStore } from '../../sql/durable.js';
import type { Ledger } from '../port.js';
import { commit } from './commit.js';
import { merge } from './merge.js';
import { MIGRATIONS } from './migrations.js';
import type { LedgerSchema } from './schema.js';
import { apiKeyTable } from './tables/api-keys.js';
import { auditTable } from './tables/audit.js';
import { caseTable } from './tables/cases.js';
import { erasureTable } from './tables/erasures.js';
import { holdTable } from './tables/holds.js';
import { leaseTable } from './tables/leases.js';
import { outbox } from './tables/outbox.js';
import { recordTable } from './tables/records.js';
import { requestTable } from './tables/requests.js';
import { segmentTable } from './tables/segments.js';
import { sessionTable } from './tables/sessions.js';
import { spaceTable } from './tables/spaces.js';
import { stateTable } from './tables/state.js';
import { statisticsTable } from './tables/statistics.js';
import { suppressionTable } from './tables/suppressions.js';
import { tombstoneTable } from './tables/tombstones.js';
import { unjournaledTable } from './tables/unjournaled.js';
import { valueTable } from './tables/values.js';
import { webhookOutbox } from './tables/webhooks.js';

export function sqlLedger(database: SqlDatabase<LedgerSchema>): Ledger {
  const { db, bulk } = database;
  return {
    ...durableSqlStore(database, 'ledger', MIGRATIONS),
    commit: (space, change) => commit(database, space, change),
    merge: (order) => merge(bulk, order),
    scrub: () => database.scrub(),
    spaces: spaceTable(database),
    records: recordTable(db, bulk),
    segments: segmentTable(database),
    sessions: sessionTable(db),
    values: valueTable(db),
    outbox: outbox(database),
    tombstones: tombstoneTable(db),
    erasures: erasureTable(db, bulk),
    cases: caseTable(db, bulk),
    webhooks: webhookOutbox(db),
    holds: holdTable(db),
    suppressions: suppressionTable(db),
    unjournaled: unjournaledTable(db),
    requests: requestTable(db),
    audit: auditTable(database),
    statistics: statisticsTable(db, bulk),
    apiKeys: apiKeyTable(db),
    leases: leaseTable(db),
    state: stateTable(db),
  };
}

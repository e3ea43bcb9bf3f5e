import type { SqlDatabase } from '../../sql/database.js';
import { durableSqlStore } from '../../sql/durable.js';
import type { Ledger } from '../port.js';
import { apiKeyTable } from './api-keys.js';
import { auditTable } from './audit.js';
import { barTable } from './bars.js';
import { commit } from './commit.js';
import { erasureTable } from './erasures.js';
import { holdTable } from './holds.js';
import { leaseTable } from './leases.js';
import { MIGRATIONS } from './migrations.js';
import { outbox } from './outbox.js';
import { recordTable } from './records.js';
import { requestTable } from './requests.js';
import type { LedgerSchema } from './schema.js';
import { sessionTable } from './sessions.js';
import { spaceTable } from './spaces.js';
import { stateTable } from './state.js';
import { tombstoneTable } from './tombstones.js';
import { unjournaledTable } from './unjournaled.js';
import { valueTable } from './values.js';

export function sqlLedger(database: SqlDatabase<LedgerSchema>): Ledger {
  const { db, bulk } = database;
  return {
    ...durableSqlStore(database, 'ledger', MIGRATIONS),
    commit: (space, change) => commit(database, space, change),
    scrub: () => database.scrub(),
    spaces: spaceTable(db),
    records: recordTable(db, bulk),
    sessions: sessionTable(db),
    values: valueTable(db),
    outbox: outbox(database),
    tombstones: tombstoneTable(db),
    erasures: erasureTable(db, bulk),
    holds: holdTable(db),
    bars: barTable(db),
    unjournaled: unjournaledTable(db),
    requests: requestTable(db),
    audit: auditTable(db, bulk),
    apiKeys: apiKeyTable(db),
    leases: leaseTable(db),
    state: stateTable(db),
  };
}

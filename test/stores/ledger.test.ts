import { conformance } from './adapters.js';
import { auditSuite } from './ledger/audit.js';
import { erasuresSuite } from './ledger/erasures.js';
import { outboxSuite } from './ledger/outbox.js';
import { recordsSuite } from './ledger/records.js';
import { smallTablesSuite } from './ledger/small-tables.js';

conformance('ledger', (open) => {
  recordsSuite(open);
  outboxSuite(open);
  erasuresSuite(open);
  smallTablesSuite(open);
  auditSuite(open);
});

import type { ReadQuery } from '../../contract/common.js';
import type { Dependents } from '../../contract/compliance/deletions.js';
import type { Caller } from '../../domain/access.js';
import { isFact, isFor, isLive, isMemory, RECORD_STATUSES, type LedgerRecord } from '../../domain/records.js';
import { presentMemoriesAndFacts } from '../../records/kinds.js';
import { findRecord } from '../../records/read.js';
import type { Services } from '../../services.js';
import { cascadeFrom } from './cascade.js';

const isListed = (record: LedgerRecord): record is LedgerRecord => isMemory(record) || isFact(record);

/** What deleting one memory or fact would take with it. Changes nothing. */
export async function dependentsOf(
  services: Services,
  caller: Caller,
  id: string,
  query: ReadQuery,
): Promise<Dependents> {
  const statuses = RECORD_STATUSES.filter((status) => status !== 'proposed');
  const { read } = await findRecord(services, caller, query, {
    id,
    what: 'memory or fact',
    is: isListed,
    statuses,
  });
  const { view, reader } = read;
  const going = (await cascadeFrom(view, [id])).deleted.filter(
    (record) => record.id !== id && isLive(record, view.now) && isFor(record, reader),
  );
  const shown = going.filter((record) => isListed(record) && record.status !== 'proposed');
  await read.audit('memory.read', shown);
  return { ...(await presentMemoriesAndFacts(view, shown)), others: going.length - shown.length };
}

import { openDetails } from '../../cases/details.js';
import { openCaseReceipt } from '../../cases/receipts.js';
import type { Deletion } from '../../contract/compliance/deletions.js';
import type { Caller } from '../../domain/access.js';
import type { Tally } from '../../domain/cases.js';
import { LIMITS } from '../../domain/limits.js';
import { MemveilError } from '../../platform/errors.js';
import type { Services } from '../../services.js';
import type { Case } from '../../stores/ledger/port.js';

const DELETING: readonly Case['kind'][] = ['deletion', 'retention', 'correction'];

/** A credential that is bound to a user can read only that user's deletions. */
export async function getDeletion(services: Services, caller: Caller, id: string): Promise<Deletion> {
  const { cases, spaces } = services.stores.ledger;
  const [found, { tenant, user }] = [await cases.get(id), caller];
  const own = user && (await spaces.find({ tenant, lookup: user }));
  if (
    found?.tenant !== tenant ||
    !DELETING.includes(found.kind) ||
    (user !== null && own?.id !== found.space)
  )
    throw noSuchDeletion();
  return presentDeletion(services, id);
}

export async function presentDeletion({ stores, tenants }: Services, id: string): Promise<Deletion> {
  const found = await stores.ledger.cases.get(id);
  if (!found) throw noSuchDeletion();
  const { tally, ids, plan, preview, receipt } = found;
  const cipher = await tenants.cipher(found.tenant);
  const { notice, reference } = openDetails(cipher, id, found.request);
  const open = found.completedAt === null && ((await stores.ledger.cases.waitingFor(id)) ?? 'pending');
  return {
    notice,
    id,
    status: open || (preview ? 'preview' : 'completed'),
    ...countsOf(tally),
    tokens: [],
    ids,
    spaces: plan ? (tally['spaces'] ?? 0) : undefined,
    waiting: preview ? (tally['waiting'] ?? 0) : undefined,
    waitingFor: open === 'held' ? await stores.ledger.cases.blockers(id, LIMITS.pageSize) : undefined,
    shortened: plan?.by === 'retention' ? (tally['shortened'] ?? 0) : undefined,
    reference,
    receipt: preview ? undefined : receipt && openCaseReceipt(cipher, id, receipt),
  };
}

export function countsOf({
  memories = 0,
  facts = 0,
  others = 0,
}: Tally): Pick<Deletion, 'memories' | 'facts' | 'others'> {
  return { memories, facts, others };
}

function noSuchDeletion(): MemveilError {
  return new MemveilError('not_found', 'There is no such deletion.');
}

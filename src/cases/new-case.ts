import { randomUUID } from 'node:crypto';
import type { Services } from '../services.js';
import type { Case } from '../stores/ledger/port.js';
import { sealDetails, type CaseDetails } from './details.js';

type Given = Pick<Case, 'tenant' | 'kind'> &
  Partial<Pick<Case, 'space' | 'preview' | 'plan' | 'tally' | 'ids'>>;

/** An open case that is not stored yet. */
export async function newCase(
  { tenants, clock }: Services,
  given: Given,
  details: CaseDetails,
): Promise<Case> {
  const id = randomUUID();
  const request = sealDetails(await tenants.cipher(given.tenant), id, details);
  return { ...openCase({ id, tenant: given.tenant, at: clock(), request }, given.kind), ...given };
}

/** A case with nothing found yet. */
export function openCase(
  { id, tenant, at, request }: Pick<Case, 'id' | 'tenant' | 'request'> & { at: Case['requestedAt'] },
  kind: Case['kind'],
): Case {
  const nothingYet = { completedAt: null, tally: {}, ids: [], receipt: null };
  return {
    id,
    tenant,
    kind,
    request,
    requestedAt: at,
    preview: false,
    space: null,
    plan: null,
    ...nothingYet,
  };
}

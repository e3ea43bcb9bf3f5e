import { revokeAllKeys } from '../../auth/api-keys.js';
import { detailsOf } from '../../cases/details.js';
import { referenceWarnings } from '../../cases/personal-reference.js';
import type { Erasure, ErasurePreview, TenantErasureRequest } from '../../contract/compliance/erasures.js';
import { DEFAULT_TENANT, type Caller } from '../../domain/access.js';
import { MemveilError } from '../../platform/errors.js';
import type { Services } from '../../services.js';
import { journaled } from '../../stores/journaling.js';
import { beginErasure, newOrder } from './fence.js';
import type { Resumed } from './outcome.js';
import { previewOf } from './preview.js';
import { getErasure } from './read-erasures.js';
import { resumeErasures } from './resume.js';

/**
 * Revokes a tenant's API keys, and fences all of its users in one commit. Each user gets their own erasure,
 * and the tenant's receipt adds up their receipts. Works through those erasures while `shouldContinue`
 * returns true. The background does the rest.
 */
export async function eraseTenant(
  services: Services,
  caller: Caller,
  { tenant, ...fields }: TenantErasureRequest,
  shouldContinue: (done: Resumed) => boolean,
): Promise<Erasure> {
  await checkAllowed(services, caller, tenant);
  const order = await newOrder(services, tenant, detailsOf(fields, services.clock()));
  const warnings = await referenceWarnings(services, tenant, fields.reference);
  await revokeAllKeys(services, caller, tenant);
  await services.allowLists.change(tenant, () => []);
  const journal = { kind: 'tenant-erasure', ...order } as const;
  await journaled(services.stores, () =>
    beginErasure(services, caller, { ...order, space: 'all' }, { journal }),
  );
  await resumeErasures(services, shouldContinue);
  return { ...(await getErasure(services, caller, order.id)), warnings };
}

export async function previewTenantErasure(
  services: Services,
  caller: Caller,
  tenant: string,
): Promise<ErasurePreview> {
  await checkAllowed(services, caller, tenant);
  return previewOf(services.stores, services.stores.ledger.spaces.each(tenant));
}

async function checkAllowed(services: Services, caller: Caller, tenant: string): Promise<void> {
  if (!caller.root) throw new MemveilError('forbidden', 'Only the root key may erase a tenant.');
  await checkTenantExists(services, tenant);
}

/** Without this check, a mistyped tenant would get a signed receipt that nothing was stored. */
export async function checkTenantExists({ stores }: Services, tenant: string): Promise<void> {
  if (tenant === DEFAULT_TENANT || (await stores.ledger.audit.chains(tenant)).length > 0) return;
  throw new MemveilError('not_found', 'There is no tenant by that name.', { field: 'tenant' });
}

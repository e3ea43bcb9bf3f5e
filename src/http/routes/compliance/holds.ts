import { tenantFor } from '../../../auth/permissions.js';
import { NoContent, pageOf, PersonQuery } from '../../../contract/common.js';
import {
  HoldRequest,
  HoldsQuery,
  ListedHold,
  PlacedHold,
  TenantQuery,
} from '../../../contract/compliance/holds.js';
import { Restriction, RestrictionRequest } from '../../../contract/compliance/people.js';
import type { Caller } from '../../../domain/access.js';
import { liftHold, listHolds, placeHold } from '../../../forget/holds.js';
import { liftRestriction, restrict } from '../../../people/restrict.js';
import type { Services } from '../../../services.js';
import type { Api } from '../../api.js';
import { route } from '../../route.js';

/** The caller, acting in the tenant that the request names. Only the root key may name another tenant. */
function inTenant(caller: Caller, tenant: string | undefined): Caller {
  return { ...caller, tenant: tenantFor(caller, tenant) };
}

export function holdRoutes(api: Api, services: Services): void {
  route(api, 'POST /holds', 'erase', {
    summary: 'Place a legal hold on a user',
    body: HoldRequest,
    reply: [201, PlacedHold],
    handle: ({ caller, body }) => placeHold(services, caller, body),
  });

  route(api, 'GET /holds', 'erase', {
    summary: 'List the legal holds of the tenant, or of one user',
    querystring: HoldsQuery,
    reply: [200, pageOf(ListedHold)],
    handle: async ({ caller, query }) => ({
      items: await listHolds(services, inTenant(caller, query.tenant), query),
      nextCursor: null,
    }),
  });

  route(api, 'DELETE /holds/:id', 'erase', {
    summary: 'Lift a legal hold, and purge the records that it kept',
    querystring: TenantQuery,
    reply: [204, NoContent],
    handle: ({ caller, id, query }) => liftHold(services, inTenant(caller, query.tenant), id),
  });

  route(api, 'POST /restrictions', 'erase', {
    summary: "Restrict a user's processing: keep their memory, but neither recall it nor add to it",
    body: RestrictionRequest,
    reply: [201, Restriction],
    handle: ({ caller, body }) => restrict(services, caller, body),
  });

  route(api, 'DELETE /restrictions', 'erase', {
    summary: "Lift a user's restriction",
    querystring: PersonQuery,
    reply: [204, NoContent],
    handle: ({ caller, query }) => liftRestriction(services, caller, query),
  });
}

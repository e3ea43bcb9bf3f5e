import type { CaseDetails } from '../../cases/details.js';
import type { Warning } from '../../contract/compliance/cases.js';
import type { SpaceId } from '../../domain/brands.js';
import type { TenantPlan } from '../../domain/cases.js';
import { numberedTokensIn } from '../../domain/tokens.js';
import { findHolders } from '../../indexing/people/find-holders.js';
import { countryCodeOf } from '../../indexing/people/phones.js';
import { invalidField, MemveilError } from '../../platform/errors.js';
import { idsOf } from '../../platform/lists.js';
import type { Services } from '../../services.js';

export interface Planned {
  plan: TenantPlan;
  details?: Pick<CaseDetails, 'notice' | 'left'>;
  warnings?: Warning[];
}

/** After this many searches that a merge overtook, the request gives up. */
const MOST_SEARCHES = 5;

/** The plan has vault entries' ids and not the value, because the plan outlives the people whom it is about. */
export async function planByValue(
  services: Services,
  tenant: string,
  value: string,
  dryRun = false,
): Promise<Planned> {
  if (numberedTokensIn(value).length > 0)
    throw invalidField(
      'value',
      'is a token, which stands for a different value for each user. Give the value itself',
    );
  const { audit } = services.stores.ledger;
  for (let searches = 0; searches < MOST_SEARCHES; searches++) {
    const [chain] = await audit.chains(tenant);
    const planned = await searchAndPlan(services, tenant, value, dryRun ? 'would be' : 'was');
    // A merge may have carried the value to a user whom the search had already passed over.
    const merges = await audit.list(tenant, { action: 'person.merge', cursor: chain?.head.seq, limit: 1 });
    if (merges.length === 0) return planned;
  }
  throw new MemveilError(
    'unavailable',
    'Users were merged during each search for the value. Nothing was deleted; try again.',
  );
}

async function searchAndPlan(
  services: Services,
  tenant: string,
  value: string,
  verb: string,
): Promise<Planned> {
  const search = await findHolders(services, tenant, value, { evenLapsed: true });
  if (search.gap !== null)
    throw new MemveilError(
      'search_incomplete',
      `Nothing was deleted, because the value could be missed. ${search.gap}`,
    );

  const [holders, countries] = [
    new Array<{ space: SpaceId; valueIds: string[] }>(),
    new Set<string | undefined>(),
  ];
  let [asUserId, similar] = [0, 0];
  for await (const { space, isUserId, values } of search.holders) {
    if (values.exact.length > 0) holders.push({ space: space.id, valueIds: idsOf(values.exact) });
    for (const { token, spelling } of values.exact)
      if (token.type === 'PHONE') countries.add(countryCodeOf(spelling));
    asUserId += Number(isUserId);
    similar += Number(values.partial.length > 0);
  }
  countries.delete(undefined);
  if (countries.size > 1)
    throw invalidField('value', 'is a phone number in several countries. Give it with its country code');

  const warnings: Warning[] = [];
  if (asUserId > 0)
    warnings.push({
      code: 'value_is_user_id',
      message: "The value is also a user's id, which stays. To remove it, erase that user.",
    });
  if (similar > 0) {
    const message = `Similar values stay, such as a longer or shorter name. Users and teams that have one: ${similar}. A search lists them.`;
    warnings.push({ code: 'similar_values', message });
  }
  const left = warnings.length > 0 ? warnings.map(({ message }) => message) : undefined;
  const notice = [
    `Nobody has exactly this value among their personal values, so nothing ${verb} deleted. Text in which it was not recognised as personal stays.`,
    ...(left ?? []),
  ].join(' ');
  return {
    plan: { by: 'value', holders },
    details: { notice: holders.length > 0 ? undefined : notice, left },
    warnings,
  };
}

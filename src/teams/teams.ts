import type { Page } from '../contract/common.js';
import type { TeamGrant } from '../contract/teams.js';
import type { Caller } from '../domain/access.js';
import type { Services } from '../services.js';

/** The teams in which the caller has a right. The root key may write to all of them. */
export async function listTeams({ stores }: Services, caller: Caller): Promise<Page<TeamGrant>> {
  const rights = caller.root
    ? (await stores.ledger.spaces.teams(caller.tenant)).map((name) => [name, 'write'] as const)
    : Object.entries(caller.teams);
  const items = rights.map(([name, right]) => ({ name, right }));
  return { items: items.toSorted((a, b) => (a.name < b.name ? -1 : 1)), nextCursor: null };
}

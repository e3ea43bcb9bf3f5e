import { addUp, type Tally } from '../../domain/cases.js';
import { LIMITS } from '../../domain/limits.js';
import type { LedgerRecord } from '../../domain/records.js';
import { distinct, idsOf } from '../../platform/lists.js';
import { forgetRulesOf } from '../../records/kinds.js';
import type { Services } from '../../services.js';
import type { Removal } from '../../stores/ledger/port.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import { aboutUser, type OpenSpace } from '../../vault/spaces.js';
import { vectorIdsOf } from '../purge.js';
import { cascadeFrom } from './cascade.js';
import { selectForDeletion, type Selector } from './select.js';

/** What a deletion would remove. */
export interface Found {
  targets: Removal[];
  tally: Tally;
  /** The ids of the first records. */
  ids: string[];
}

/** A user's space, and before it the teams that have records about the user. A team's space stands alone. */
export async function withTeams({ spaces, stores }: Services, space: OpenSpace): Promise<OpenSpace[]> {
  const teams = await stores.ledger.spaces.teamsOf(space.id);
  const opened = await Promise.all(teams.map(({ id }) => spaces.get(id, EVEN_RESTRICTED)));
  return [...opened.flatMap((team) => (team ? [aboutUser(team, space)] : [])), space];
}

/** With `dropsValue`, the selected value leaves the vault however recently it was used. */
export async function findTargets(
  { stores }: Services,
  spaces: readonly OpenSpace[],
  selector: Selector,
  { dropsValue }: { dropsValue: boolean },
): Promise<Found> {
  const found: Found = { targets: [], tally: {}, ids: [] };
  for (const space of spaces) {
    const { ids, hidden } = await selectForDeletion(stores.ledger, space, selector);
    // This cascade is for the counts and the final check. The deletion follows the links again within each commit.
    const going = (await cascadeFrom(space, ids)).deleted.filter(({ deletedAt }) => deletedAt === null);
    const valueIds = dropsValue && space.owner.id === space.id ? [...(selector.valueIds ?? [])] : [];
    if (ids.length + hidden.length + valueIds.length === 0) continue;

    const awaited = distinct([...idsOf(going), ...hidden]);
    found.targets.push({ space: space.id, ids, awaited, vectorIds: vectorIdsOf(going), valueIds });
    found.tally = addUp(found.tally, { ...tallyOf(going), values: valueIds.length });
    found.ids.push(...idsOf(going.slice(0, LIMITS.pageSize - found.ids.length)));
  }
  return found;
}

export function tallyOf(records: readonly LedgerRecord[]): Tally {
  const tally = { memories: 0, facts: 0, others: 0, vectors: vectorIdsOf(records).length };
  for (const record of records) tally[forgetRulesOf(record).countedAs]++;
  return tally;
}

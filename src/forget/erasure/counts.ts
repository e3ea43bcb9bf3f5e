import type { SpaceId } from '../../domain/brands.js';
import type { Stored } from '../../domain/records.js';
import type { Ledger } from '../../stores/ledger/port.js';
import type { Stores } from '../../stores/stores.js';

/** Each location of a space's data: its store, and the receipt's description of how it was counted. */
export const LOCATIONS = {
  ledger: { store: 'ledger', check: "Counted the space's records, and every row that links them." },
  vault: { store: 'ledger', check: "Counted the space's vault entries." },
  graph: { store: 'graph', check: "Counted the space's edges, valid or not. Entities go with their edges." },
  vector: { store: 'vector', check: 'Looked up every vector id that the ledger had for the space.' },
  cache: { store: 'cache', check: "Counted the space's entries." },
  teams: {
    store: 'ledger',
    check:
      "Counted teams' records about the user. Each goes after its edge is removed and its vectors are not found.",
  },
} as const;

const PAGE = 500;

export type DataLocation = keyof typeof LOCATIONS;
export const LOCATION_NAMES = Object.keys(LOCATIONS) as DataLocation[];

/** Counts a space's items in one location. */
export async function countIn(
  { ledger, graph, vector, cache }: Stores,
  location: DataLocation,
  space: SpaceId,
): Promise<number> {
  switch (location) {
    case 'ledger':
      return (await ledger.erasures.count(space)).records;
    case 'vault':
      return (await ledger.erasures.count(space)).values;
    case 'graph':
      return graph.count(space);
    case 'vector':
      return vector.count(space, await ledger.erasures.vectorIds(space));
    case 'cache':
      return cache.count(space);
    case 'teams': {
      let count = 0;
      for (const team of await ledger.spaces.teamsOf(space))
        count += (await ownedIn(ledger, team.id, space)).length;
      return count;
    }
  }
}

/** A team's records about one user, in any state. */
export async function ownedIn(ledger: Ledger, team: SpaceId, owner: SpaceId): Promise<Stored[]> {
  const records: Stored[] = [];
  for await (const page of ledger.records.pages(team, PAGE, owner)) records.push(...page);
  return records;
}

const NAMES = new Map([
  ['ledger', 'Messages, facts and tasks'],
  ['vault', 'Names and other identifiers'],
  ['graph', 'Graph of facts'],
  ['vector', 'Search index'],
  ['cache', 'Cache'],
  ['teams', "Teams' notes about them"],
]);

/** A store, in words for someone who does not run it. */
export function storeName({ store, adapter }: { store: string; adapter: string }): string {
  return `${NAMES.get(store) ?? store} (${adapter})`;
}

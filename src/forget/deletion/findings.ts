/** The words of a deletion's receipt. They state only what was done and checked. */
import type { CaseFindings } from '../../contract/compliance/cases.js';
import type { TenantPlan } from '../../domain/cases.js';
import { toIso } from '../../platform/time.js';
import type { Case } from '../../stores/ledger/port.js';

const CHECK =
  'Looked up each counted record, vault entry and vector by its id, and found none. The graph and the cache were emptied of them first. No key was destroyed, so older backups still have them, and a restore removes them again.';

export function findingsOf({ kind, plan, tally }: Case): Omit<CaseFindings, 'notice'> {
  const counts = {
    memories: 0,
    facts: 0,
    others: 0,
    vectors: 0,
    values: 0,
    ...(plan && { spaces: 0 }),
    ...tally,
  };
  if (Object.values(counts).every((count) => count === 0))
    return { done: 'Found nothing to delete.', counts };
  const ofOne =
    kind === 'correction'
      ? "Replaced one memory's text, and deleted the old text with what only it supported."
      : "Deleted one user's or one team's selected records, with what only they supported.";
  return { done: plan ? describe(plan) : ofOne, counts, check: CHECK };
}

function describe(plan: TenantPlan): string {
  if (plan.by === 'retention')
    return "Applied the tenant's retention periods to its stored records, and purged those that had then expired.";
  if (plan.by === 'value') {
    return 'Deleted one value, and the records that contained it, for every user and team whose vault had the value. Text in which the value was never detected was searched only for those users and teams.';
  }
  const from = plan.after === undefined ? '' : ` from ${toIso(plan.after)}`;
  const until = plan.before === undefined ? ' on' : ` before ${toIso(plan.before)}`;
  return `Deleted every user's and team's records dated${from}${until}, with what only they supported.`;
}

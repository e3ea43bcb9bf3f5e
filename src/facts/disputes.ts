/** When a team's agents contradict each other, every version stays until one is chosen. */
import { endFact, type OpenFact } from '../domain/facts.js';
import type { Resolution } from '../domain/records.js';
import type { Lifetimes } from '../domain/retention.js';
import type { Conflicts } from '../policy/policy.js';

export function backersOf({ body }: OpenFact): string[] {
  return body.backers ?? [body.agent];
}

/** Undefined if the rule cannot decide. The version that was stated last must be at the end of `sides`. */
export function winnerBy({ rule, trusted }: Conflicts, sides: readonly OpenFact[]): OpenFact | undefined {
  switch (rule) {
    case 'manual':
      return undefined;
    case 'newest':
      return sides.toSorted((a, b) => a.body.assertedAt - b.body.assertedAt).at(-1);
    case 'most_confident':
      return soleBest(sides, ({ body }) => body.confidence);
    case 'trusted_agent':
      return soleBest(sides, (side) =>
        Math.max(0, ...backersOf(side).map((agent) => trusted.toReversed().indexOf(agent) + 1)),
      );
  }
}

function soleBest(sides: readonly OpenFact[], scoreOf: (side: OpenFact) => number): OpenFact | undefined {
  const best = Math.max(...sides.map(scoreOf));
  const [winner, another] = sides.filter((side) => scoreOf(side) === best);
  return another ? undefined : winner;
}

/** Settles a dispute. An older loser was valid until the winner began. A newer loser was never valid. */
export function resolveFor(
  winner: OpenFact,
  losers: readonly OpenFact[],
  how: Omit<Resolution, 'winner'>,
  lifetimes: Lifetimes,
): OpenFact[] {
  const { id, edge } = winner.record;
  const settled = ({ record, body }: OpenFact): OpenFact => ({
    record: { ...record, status: 'active' },
    body: { ...body, resolution: { ...how, winner: id } },
  });
  const before = losers.findLast(({ record }) => record.edge.validFrom <= edge.validFrom);
  return [
    settled({ ...winner, body: { ...winner.body, supersedes: before?.record.id ?? winner.body.supersedes } }),
    ...losers.map((loser) =>
      endFact(settled(loser), Math.max(loser.record.edge.validFrom, edge.validFrom), how.at, lifetimes),
    ),
  ];
}

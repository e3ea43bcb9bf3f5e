import { eventOf } from '../../audit/events.js';
import { userFor } from '../../auth/permissions.js';
import type { Page } from '../../contract/common.js';
import type { Fact, ListFactsQuery, Predicate } from '../../contract/facts.js';
import type { Caller } from '../../domain/access.js';
import { readCursor, takePage } from '../../domain/paging.js';

import { isFact, isVisible } from '../../domain/records.js';
import { fromIso } from '../../domain/time.js';
import { readerOf } from '../../vault/labels.js';
import type { MemoryParts } from '../parts.js';
import { mayReveal, presentFact } from '../present.js';

/** The profile, straight from the ledger. */
export async function listFacts(
  parts: MemoryParts,
  caller: Caller,
  query: ListFactsQuery,
): Promise<Page<Fact>> {
  const reveal = mayReveal(caller, query.reveal);
  const space = await parts.spaces.find(await userFor(parts.tenants, caller, query.userId));
  if (!space) return { items: [], nextCursor: null };

  const reader = readerOf(space, caller.agent, parts.clock());
  const found = await parts.stores.ledger.records.list(space.id, {
    of: 'facts',
    labels: [],
    liveAt: reader.now,
    validAt: fromIso(query.asOf) ?? (query.history ? undefined : reader.now),
    cursor: readCursor(query.cursor),
    limit: query.limit + 1,
  });
  const { rows, nextCursor } = takePage(found, query.limit);
  const facts = rows
    .filter(isFact)
    .filter(
      (fact) =>
        isVisible(fact, reader) ||
        (query.history === true && query.asOf === undefined && fact.status === 'retracted'),
    );
  await parts.audit.recordRead(
    eventOf(
      caller,
      'fact.read',
      space.id,
      facts.map(({ id }) => id),
      reader.now,
    ),
    { reveal },
  );
  return { items: facts.map((fact) => presentFact({ ...space, reveal, now: reader.now }, fact)), nextCursor };
}

export function listPredicates({ policies }: MemoryParts, { tenant }: Caller): Page<Predicate> {
  const items = [...policies(tenant).predicates].map(([name, { single, description }]) => ({
    name,
    singleValued: single,
    description,
  }));
  return { items, nextCursor: null };
}

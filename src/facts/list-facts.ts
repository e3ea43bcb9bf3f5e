import type { Page } from '../contract/common.js';
import type { Fact, ListFactsQuery, Predicate } from '../contract/facts.js';
import type { Caller } from '../domain/access.js';
import { EMPTY_PAGE, readCursor } from '../domain/paging.js';
import { isFact, PUBLISHED } from '../domain/records.js';
import { fromIso } from '../platform/time.js';
import { presentFacts } from '../records/kinds/fact.js';
import { beginRead } from '../records/read.js';
import type { Services } from '../services.js';

/** The profile, straight from the ledger. */
export async function listFacts(
  services: Services,
  caller: Caller,
  query: ListFactsQuery,
): Promise<Page<Fact>> {
  const reading = await beginRead(services, caller, query);
  if (!reading) return EMPTY_PAGE;
  const { view } = reading;
  const validAt = fromIso(query.asOf) ?? (query.history ? undefined : view.now);
  const { rows, nextCursor } = await view.records.page({
    ...reading.query,
    kinds: ['fact'],
    statuses: validAt === undefined ? [...PUBLISHED, 'retracted'] : PUBLISHED,
    validAt,
    cursor: readCursor(query.cursor),
    limit: query.limit,
  });
  await reading.audit('fact.read', rows);
  return { items: await presentFacts(view, rows.filter(isFact)), nextCursor };
}

export function listPredicates({ policies }: Services, { tenant }: Caller): Page<Predicate> {
  const items = [...policies(tenant).predicates].map(([name, { single, description }]) => ({
    name,
    singleValued: single,
    description,
  }));
  return { items, nextCursor: null };
}

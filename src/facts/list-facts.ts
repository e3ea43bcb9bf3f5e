import type { Page } from '../contract/common.js';
import type { Fact, ListFactsQuery, Predicate } from '../contract/facts.js';
import type { Caller } from '../domain/access.js';
import { isFact, PUBLISHED } from '../domain/records.js';
import { fromIso } from '../platform/time.js';
import { presentFacts } from '../records/kinds/fact.js';
import { listPage } from '../records/read.js';
import type { Services } from '../services.js';

/** Reads from the ledger, not from the graph. */
export function listFacts(services: Services, caller: Caller, query: ListFactsQuery): Promise<Page<Fact>> {
  return listPage(services, caller, query, {
    action: 'fact.read',
    find({ view }, page) {
      const validAt = fromIso(query.asOf) ?? (query.history ? undefined : view.now);
      const statuses = validAt === undefined ? [...PUBLISHED, 'retracted' as const] : PUBLISHED;
      return view.records.page({ ...page, kinds: ['fact'], statuses, validAt });
    },
    present: (view, rows) => presentFacts(view, rows.filter(isFact)),
  });
}

export function listPredicates({ policies }: Services, { tenant }: Caller): Page<Predicate> {
  const items = [...policies(tenant).predicates].map(([name, { single, description }]) => ({
    name,
    singleValued: single,
    description,
  }));
  return { items, nextCursor: null };
}

import { requireUnbound } from '../auth/permissions.js';
import type { Overview } from '../contract/overview.js';
import type { Caller } from '../domain/access.js';
import { INTENTS, type Intent } from '../domain/intents.js';
import { OVERVIEW_DAYS } from '../domain/retention.js';
import { groupBy } from '../platform/lists.js';
import { DAY, startOfDay, toIso, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';

/** What a tenant stores, what expires soon, and how its recalls were routed. All are counts, with no content. */
export async function overviewOf(
  { stores, recallCounts, clock }: Services,
  caller: Caller,
): Promise<Overview> {
  requireUnbound(caller, "read the tenant's overview");
  const [{ statistics }, { tenant }, now] = [stores.ledger, caller, clock()];
  const today = startOfDay(now);
  const firstDay = today - (OVERVIEW_DAYS - 1) * DAY;
  await recallCounts.flush();
  const recalls = await statistics.recalls(tenant, firstDay);
  const records = await statistics.records(tenant, now, today + OVERVIEW_DAYS * DAY);

  const routesOn = (day: Instant): Record<Intent, number> =>
    Object.fromEntries(
      INTENTS.map((intent) => [
        intent,
        sum(recalls.filter((row) => row.day === day && row.intent === intent)),
      ]),
    ) as Record<Intent, number>;
  return {
    users: await statistics.users(tenant),
    records: [...groupBy(records, ({ kind }) => kind)]
      .map(([kind, rows]) => ({ kind, count: sum(rows) }))
      .toSorted((a, b) => b.count - a.count || (a.kind < b.kind ? -1 : 1)),
    expiring: daysFrom(today, (day) => ({
      count: sum(records.filter(({ expiresOn }) => expiresOn === day)),
    })),
    recalls: daysFrom(firstDay, (day) => ({ routes: routesOn(day) })),
  };
}

function daysFrom<Figures>(
  first: Instant,
  figuresOf: (day: Instant) => Figures,
): (Figures & { day: string })[] {
  const days = Array.from({ length: OVERVIEW_DAYS }, (_, i) => first + i * DAY);
  return days.map((day) => ({ day: toIso(day).slice(0, 10), ...figuresOf(day) }));
}

function sum(rows: readonly { count: number }[]): number {
  return rows.reduce((total, { count }) => total + count, 0);
}

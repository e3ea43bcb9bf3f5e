import { DateTime } from 'luxon';
import { requireUnbound } from '../../auth/permissions.js';
import type { MonthSummary, PrivacyRequest, Summary } from '../../contract/compliance/requests.js';
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import { CASE_KINDS, monthOf } from '../../domain/cases.js';
import { csvHeader, csvRows } from '../../platform/csv.js';
import { addTo, itemAt } from '../../platform/lists.js';
import { HOUR } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { allRequests } from './list-requests.js';

const MONTHS = 12;

/** Summarises one month, or each of the last twelve, oldest first. */
export async function summarise(
  services: Services,
  caller: Caller,
  month: string | undefined,
): Promise<Summary> {
  requireUnbound(caller, 'summarise requests');
  const [{ ledger }, { tenant }, now] = [services.stores, caller, services.clock()];
  const last = DateTime.fromISO(month ?? monthOf(now), { zone: 'utc' });
  const count = month === undefined ? MONTHS : 1;
  const periods = Array.from({ length: count }, (_, i) => last.minus({ months: count - 1 - i })).map(
    (start) => ({
      from: start.toMillis(),
      until: start.plus({ months: 1 }).toMillis(),
    }),
  );

  const received = new Map<string, PrivacyRequest[]>();
  for await (const request of allRequests(services, tenant)) {
    // A request is received before it is made, so no earlier request belongs to these months.
    if (Date.parse(request.requestedAt) < itemAt(periods, 0).from) break;
    addTo(received, monthOf(Date.parse(request.receivedAt)), request);
  }
  await services.audit.flush([eventOf(caller, 'request.list', null, [], now)]);
  const [reveals, expiries] = [
    await ledger.audit.count(tenant, 'reveal', periods),
    await ledger.cases.expiries(tenant),
  ];
  const months = periods.map(({ from }) => monthOf(from));
  return {
    months: months.map((name, i) => ({
      month: name,
      ...figuresOf(received.get(name) ?? []),
      reveals: itemAt(reveals, i),
      expiries: expiries.get(name) ?? 0,
    })),
  };
}

function figuresOf(
  requests: readonly PrivacyRequest[],
): Omit<MonthSummary, 'month' | 'reveals' | 'expiries'> {
  const hours = requests
    .flatMap(({ receivedAt, completedAt }) =>
      completedAt === null ? [] : [(Date.parse(completedAt) - Date.parse(receivedAt)) / HOUR],
    )
    .toSorted((a, b) => a - b);
  const middle = hours.slice(Math.floor((hours.length - 1) / 2), Math.floor(hours.length / 2) + 1);
  const mean = (values: readonly number[]): number | null =>
    values.length === 0 ? null : Math.round((10 * values.reduce((a, b) => a + b)) / values.length) / 10;
  const kinds = CASE_KINDS.map((kind) => [kind, requests.filter((request) => request.kind === kind).length]);
  return {
    requests: requests.length,
    kinds: Object.fromEntries(kinds) as MonthSummary['kinds'],
    open: requests.length - hours.length,
    overdue: requests.filter(({ overdue }) => overdue).length,
    medianHours: mean(middle),
    longestHours: mean(hours.slice(-1)),
  };
}

const COLUMNS = [
  'month',
  'requests',
  ...CASE_KINDS,
  'open',
  'overdue',
  'medianHours',
  'longestHours',
  'reveals',
  'expiries',
];

export function summaryAsCsv({ months }: Summary): string {
  return (
    csvHeader(COLUMNS) +
    csvRows(
      COLUMNS,
      months.map(({ kinds, ...figures }) => ({ ...figures, ...kinds })),
    )
  );
}

import { Option, type Command } from 'commander';
import {
  ListRequestsQuery,
  SummaryQuery,
  type PrivacyRequest,
  type Summary,
} from '../../../contract/compliance/requests.js';
import { parse } from '../../../contract/parse.js';
import { CASE_KINDS } from '../../../domain/cases.js';
import { LIMITS } from '../../../domain/limits.js';
import { getRequest, listRequests } from '../../../people/requests/list-requests.js';
import { summarise, summaryAsCsv } from '../../../people/requests/summary.js';
import { tenantOption, type CaseOptions } from '../../options.js';
import { allPages, columns, print, quoted, subcommand } from '../../output.js';
import { withTenant } from '../../with-app.js';

export function requestsCommand(program: Command): void {
  const requests = program.command('requests').description('list and summarise privacy requests');

  subcommand(
    requests,
    'list',
    "list a tenant's requests with their due dates, newest first",
    'memveil requests list --reference DSR-1881',
  )
    .option('--reference <text>', 'only the requests with this case number')
    .addOption(new Option('--kind <kind>', 'only this kind').choices(CASE_KINDS))
    .addOption(new Option('--status <status>', 'only this status').choices(['open', 'overdue', 'completed']))
    .addOption(tenantOption())
    .action(async (options: CaseOptions & Pick<ListRequestsQuery, 'kind' | 'status'>) => {
      const { reference, kind, status } = options;
      const query = parse(
        ListRequestsQuery,
        { reference, kind, status, limit: LIMITS.pageSize },
        'the options',
      );
      const items = await withTenant(options.tenant, (services, caller) =>
        allPages((cursor) => listRequests(services, caller, { ...query, cursor })),
      );
      print(options, { items }, items.length > 0 ? describeRequests(items) : 'There are no such requests.');
    });

  subcommand(
    requests,
    'show <id>',
    'show one request and its receipt',
    'memveil requests show 6f1c0a52-… --json',
  )
    .addOption(tenantOption())
    .action(async (id: string, options: CaseOptions) => {
      const request = await withTenant(options.tenant, (services, caller) =>
        getRequest(services, caller, id),
      );
      const lines = [
        request.notice,
        describeRequests([request]),
        request.receipt && `Signed receipt: ${request.receipt.jws}`,
      ];
      print(options, request, lines.filter(Boolean).join('\n'));
    });

  subcommand(
    requests,
    'summary',
    'summarise requests, reveals and expiries by month',
    'memveil requests summary --month 2026-06 --csv',
  )
    .option('--month <month>', 'one month, such as 2026-06 (default: the last twelve)')
    .addOption(new Option('--csv', 'print CSV for a spreadsheet').conflicts('json'))
    .addOption(tenantOption())
    .action(async (options: CaseOptions & { month?: string; csv?: boolean }) => {
      const { month } = parse(SummaryQuery, { month: options.month }, 'the options');
      const summary = await withTenant(options.tenant, (services, caller) =>
        summarise(services, caller, month),
      );
      if (options.csv) process.stdout.write(summaryAsCsv(summary));
      else print(options, summary, describeSummary(summary));
    });
}

function describeRequests(requests: readonly PrivacyRequest[]): string {
  const rows = requests.map(({ id, kind, reference, receivedAt, dueAt, status, overdue, notice }) => [
    id,
    kind,
    reference === null ? '' : quoted(reference),
    receivedAt.slice(0, 10),
    dueAt.slice(0, 10),
    [status, overdue && 'overdue', notice && 'matched nobody'].filter(Boolean).join(', '),
  ]);
  return columns(['id', 'kind', 'reference', 'received', 'due', 'status'], rows);
}

function describeSummary({ months }: Summary): string {
  return columns(
    ['month', 'requests', 'open', 'overdue', 'median hours', 'longest hours', 'reveals', 'expiries'],
    months.map(({ month, requests, open, overdue, medianHours, longestHours, reveals, expiries }) => [
      month,
      requests,
      open,
      overdue,
      medianHours ?? '',
      longestHours ?? '',
      reveals,
      expiries,
    ]),
  );
}

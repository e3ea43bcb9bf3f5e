import { z } from 'zod';
import { pageOf } from '../../../contract/common.js';
import {
  ListRequestsQuery,
  PrivacyRequest,
  RequestWithReceipt,
  Summary,
  SummaryQuery,
} from '../../../contract/compliance/requests.js';
import { getRequest, listRequests } from '../../../people/requests/list-requests.js';
import { summarise, summaryAsCsv } from '../../../people/requests/summary.js';
import type { Services } from '../../../services.js';
import type { Api } from '../../api.js';
import { download, fileIn } from '../../download.js';
import { route } from '../../route.js';

export function requestRoutes(api: Api, services: Services): void {
  route(api, 'GET /requests', 'erase', {
    summary: "List the tenant's privacy requests, or find them by reference",
    querystring: ListRequestsQuery,
    reply: [200, pageOf(PrivacyRequest)],
    handle: ({ caller, query }) => listRequests(services, caller, query),
  });

  route(api, 'GET /requests/:id', 'erase', {
    summary: 'Read a privacy request and its receipt',
    reply: [200, RequestWithReceipt],
    handle: ({ caller, id }) => getRequest(services, caller, id),
  });

  api.get('/requests/summary', {
    config: { scope: 'erase' },
    schema: {
      summary: 'Summarise requests, reveals and expiries by month',
      querystring: SummaryQuery,
      response: { 200: fileIn('A row for each month', { json: Summary, csv: z.string() }) },
    },
    async handler({ caller, query: { month, format } }, reply) {
      const summary = await summarise(services, caller, month);
      if (format === 'json') return summary;
      const name = `memveil-requests-${summary.months.at(-1)?.month}`;
      return download(reply, services.log, { name, format, text: [summaryAsCsv(summary)] });
    },
  });
}

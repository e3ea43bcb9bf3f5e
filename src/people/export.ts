import { createHash } from 'node:crypto';
import { personFor } from '../auth/permissions.js';
import { detailsOf } from '../cases/details.js';
import { newCase } from '../cases/new-case.js';
import { noMatchNotice } from '../cases/no-match.js';
import { referenceWarnings } from '../cases/personal-reference.js';
import { withReceipt } from '../cases/receipts.js';
import type { Warning } from '../contract/compliance/cases.js';
import type { ExportRequest } from '../contract/compliance/export.js';
import type { Caller } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { ifDown } from '../platform/errors.js';
import { toIso } from '../platform/time.js';
import type { Services } from '../services.js';
import { flushJournal } from '../stores/journaling.js';
import type { Case } from '../stores/ledger/port.js';
import { userIdOf } from '../vault/user-ids.js';
import { exportLines } from './export-lines.js';
import { gatherReport, type LeftOut } from './report/gather.js';
import { reportPage } from './report/page.js';

export interface ExportedFile {
  /** For `GET /requests/{id}`, once the whole text has been read. */
  id: string;
  /** Without its extension. */
  name: string;
  text: AsyncIterable<string>;
  notice: string | undefined;
  /** For a report: what the officer may need to mention or to review. */
  leftOut: LeftOut | undefined;
  warnings: Warning[] | undefined;
}

const DONE = {
  export: 'Exported everything that is stored about one user, unmasked.',
  report: "Wrote a report for one user, with other people's identifiers masked.",
};

/** A user's export or report. It is audited before its first line, and is a completed request after its last. */
export async function exportUser(
  services: Services,
  caller: Caller,
  request: ExportRequest,
): Promise<ExportedFile> {
  const [{ stores, spaces, tenants, clock }, { tenant }] = [services, caller];
  const { format, reference, own = [], hide = [] } = request;
  const details = detailsOf(request, clock());
  const user = await personFor(services, caller, request);
  const found = await stores.ledger.spaces.find(user);
  const space = found && (await spaces.forExport(found.id));
  const isId =
    request.userId !== undefined && (await tenants.user(tenant, request.userId)).lookup === user.lookup;
  const userId = (isId ? request.userId : space && userIdOf(space)) ?? null;

  const kind = format === 'html' ? 'report' : 'export';
  const notice = found
    ? undefined
    : await noMatchNotice(services, caller, request.userId, `the ${kind} has no records`);
  const warnings = await referenceWarnings(services, tenant, reference, {
    user,
    named: [request.userId, ...own],
  });
  const opened = await newCase(services, { tenant, kind, space: found?.id ?? null }, { ...details, notice });
  await services.audit.flush([eventOf(caller, 'export', opened.space, [], opened.requestedAt)]);

  const beingErased = found?.fenced ?? false;
  const report =
    kind === 'report'
      ? await gatherReport(services, user, space, { userId, own, hide, beingErased })
      : undefined;
  const text = report
    ? reportPage(report, { reference: details.reference, at: opened.requestedAt })
    : exportLines(services, user, space, { userId, beingErased });
  return {
    id: opened.id,
    name: fileName(opened, warnings ? undefined : reference),
    text: recorded(services, text, opened, { done: DONE[kind], counts: { ...report?.leftOut } }),
    notice,
    leftOut: report?.leftOut,
    warnings,
  };
}

/** A file that was cut short answers no request, so the case is stored only after the last line. */
async function* recorded(
  services: Services,
  text: AsyncIterable<string> | Iterable<string>,
  opened: Case,
  findings: { done: string; counts: Record<string, number> },
): AsyncIterable<string> {
  const hash = createHash('sha256');
  for await (const piece of text) {
    hash.update(piece);
    yield piece;
  }
  const { done, journal } = await withReceipt(services, opened, { ...findings, sha256: hash.digest('hex') });
  await services.stores.ledger.cases.begin({ case: done, parts: [] }, { audit: [], journal });
  // The file is complete either way. A server copies the entry once the key store is back.
  if (journal) await flushJournal(services.stores).catch(ifDown(null));
}

/** Such as "memveil-report-DSR-1881-2026-06-15". With no usable reference, the start of the request's id stands in. */
function fileName({ id, kind, requestedAt }: Case, reference = ''): string {
  const plain = reference
    .replace(/[^A-Za-z\d]+/g, '-')
    .slice(0, 64)
    .replace(/^-|-$/g, '');
  return ['memveil', kind, plain || id.slice(0, 8), toIso(requestedAt).slice(0, 10)].join('-');
}

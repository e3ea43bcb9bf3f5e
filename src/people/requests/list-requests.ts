/** All of a tenant's privacy requests as one list, whichever table they are in. */
import { requireUnbound } from '../../auth/permissions.js';
import { dueAfter, openDetails } from '../../cases/details.js';
import { openCaseReceipt } from '../../cases/receipts.js';
import type { Page } from '../../contract/common.js';
import type {
  ListRequestsQuery,
  PrivacyRequest,
  RequestWithReceipt,
} from '../../contract/compliance/requests.js';
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import { pagesOf } from '../../domain/paging.js';
import { receiptOf } from '../../forget/erasure/receipts.js';
import { invalidField, MemveilError } from '../../platform/errors.js';
import { idsOf } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';
import { toIso } from '../../platform/time.js';
import type { Services } from '../../services.js';
import type { CaseCursor, CaseTable, Ledger } from '../../stores/ledger/port.js';
import type { Cipher } from '../../vault/keys/cipher.js';

type Row = Awaited<ReturnType<CaseTable['list']>>[number];

const PAGE = 500;

/** Newest first. A reference is sealed, so a search by reference opens each in turn. */
export async function listRequests(
  services: Services,
  caller: Caller,
  { reference, kind, status, limit, cursor }: ListRequestsQuery,
): Promise<Page<PrivacyRequest>> {
  requireUnbound(caller, 'list requests');
  const { ledger } = services.stores;
  const after =
    cursor === undefined
      ? undefined
      : ((await ledger.cases.get(cursor)) ?? (await ledger.erasures.get(cursor)));
  if (after === null || (after && after.tenant !== caller.tenant))
    throw invalidField('cursor', 'must be the nextCursor of an earlier page');

  const isWanted = (request: PrivacyRequest): boolean =>
    (reference === undefined || folded(request.reference) === folded(reference)) &&
    (kind ?? request.kind) === request.kind &&
    (status !== 'overdue' || request.overdue) &&
    (status !== 'completed' || request.status === 'completed');
  const found: PrivacyRequest[] = [];
  const open = status === 'open' || status === 'overdue';
  for await (const request of allRequests(services, caller.tenant, { after, open }))
    if (isWanted(request) && found.push(request) > limit) break;

  const items = found.slice(0, limit);
  await services.audit.recordRead(eventOf(caller, 'request.list', null, idsOf(items), services.clock()), {
    reveal: false,
  });
  return { items, nextCursor: found.length > limit ? (items.at(-1)?.id ?? null) : null };
}

export async function getRequest(
  services: Services,
  caller: Caller,
  id: string,
): Promise<RequestWithReceipt> {
  requireUnbound(caller, 'read requests');
  const [{ ledger }, cipher] = [services.stores, await services.tenants.cipher(caller.tenant)];
  const [found, erasure] = [await ledger.cases.get(id), await ledger.erasures.get(id)];
  if (found?.tenant === caller.tenant && !found.preview)
    return {
      ...(await present(services, cipher, found)),
      receipt: found.receipt && openCaseReceipt(cipher, id, found.receipt),
    };
  if (erasure?.tenant !== caller.tenant || erasure.parent !== null)
    throw new MemveilError('not_found', 'There is no such request.');
  const row = { ...erasure, kind: 'erasure', space: erasure.space ?? erasure.follows } as const;
  return { ...(await present(services, cipher, row)), receipt: receiptOf(cipher, erasure) };
}

export async function* allRequests(
  services: Services,
  tenant: string,
  { after, open = false }: { after?: CaseCursor | undefined; open?: boolean } = {},
): AsyncIterable<PrivacyRequest> {
  const cipher = await services.tenants.cipher(tenant);
  const pages = pagesOf<Row>((last) =>
    services.stores.ledger.cases.list(tenant, { after: last ?? after, open, limit: PAGE }),
  );
  for await (const rows of pages) {
    for (const row of rows) {
      await pause();
      yield present(services, cipher, row);
    }
  }
}

async function present({ stores, clock }: Services, cipher: Cipher, row: Row): Promise<PrivacyRequest> {
  const { id, requestedAt, completedAt } = row;
  const { notice, reference, merged, receivedAt = requestedAt } = openDetails(cipher, id, row.request);
  const dueAt = dueAfter(receivedAt);
  return {
    notice,
    id,
    kind: merged ? 'merge' : row.kind,
    status: completedAt === null ? await waitingFor(stores.ledger, row) : 'completed',
    reference,
    ref: row.space,
    receivedAt: toIso(receivedAt),
    requestedAt: toIso(requestedAt),
    dueAt: toIso(dueAt),
    completedAt: toIso(completedAt),
    overdue: (completedAt ?? clock()) > dueAt,
  };
}

async function waitingFor({ cases, erasures }: Ledger, { id, kind }: Row): Promise<'pending' | 'held'> {
  const erasure = kind === 'erasure' ? await erasures.get(id) : null;
  return (await (erasure ? erasures.waitingFor(erasure) : cases.waitingFor(id))) ?? 'pending';
}

function folded(reference: string | null): string | undefined {
  return reference?.trim().toLowerCase();
}

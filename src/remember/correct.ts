import { accessOf, narrowedTo, placeFor, requireLayer } from '../auth/permissions.js';
import { detailsOf, type CaseDetails } from '../cases/details.js';
import { newCase } from '../cases/new-case.js';
import { referenceWarnings } from '../cases/personal-reference.js';
import type { Correction, CorrectionRequest } from '../contract/compliance/corrections.js';
import type { Caller } from '../domain/access.js';
import { isMemory, WITH_EARLIER_VERSIONS, type LedgerRecord, type MemoryRecord } from '../domain/records.js';
import { advanceCase } from '../forget/deletion/advance-case.js';
import { tryToPurge } from '../forget/deletion/delete.js';
import { tallyOf } from '../forget/deletion/find-targets.js';
import { vectorIdsOf } from '../forget/purge.js';
import { degradedMasking } from '../masking/mask.js';
import { idsOf, itemAt } from '../platform/lists.js';
import { presentMemoriesAndFacts } from '../records/kinds.js';
import { rememberedFor } from '../records/write-only.js';
import { amend } from '../records/write.js';
import type { Services } from '../services.js';
import { journaled } from '../stores/journaling.js';
import type { NewCase } from '../stores/ledger/port.js';
import { reusingVectors, type EncodedPassages } from '../understanding/apply-heads.js';
import type { OpenSpace } from '../vault/spaces.js';
import { draftCorrection, type CorrectionDraft } from './draft-correction.js';

/** Replaces a memory's text. The memory keeps its id, and the old text goes as it would in a deletion. */
export async function correctMemory(
  services: Services,
  caller: Caller,
  id: string,
  request: CorrectionRequest,
): Promise<Correction> {
  requireLayer(caller, 'messages');
  const { team, reference } = request;
  const acting = await narrowedTo(services, caller, request);
  const place = await placeFor(services.tenants, acting, { team }, 'write');
  const details = detailsOf(request, services.clock());
  const warnings = await referenceWarnings(services, caller.tenant, reference, {
    ...place,
    named: [request.userId],
  });
  const encoded: EncodedPassages = new Map();

  const { view, shown, draft, pending } = await journaled(services.stores, () =>
    amend<MemoryRecord, CorrectionDraft>(reusingVectors(services, encoded), acting, {
      place,
      id,
      what: 'memory',
      is: isMemory,
      statuses: WITH_EARLIER_VERSIONS,
      action: 'memory.correct',
      // A person may restrict processing while they contest a record (GDPR article 18(1)(a)).
      access: accessOf(caller),
      async draft(space, record, now) {
        const drafted = await draftCorrection(services, space, record, { caller, request, encoded }, now);
        if (reference === undefined || drafted.deleted.length === 0) return drafted;
        return {
          ...drafted,
          also: { ...drafted.also, case: await caseOf(services, space, drafted.deleted, details) },
        };
      },
    }),
  );
  await tryToPurge(services, caller, { space: view.id, ids: idsOf(draft?.deleted ?? []), valueIds: [] });
  const opened = draft?.also?.case?.case;
  if (opened) await journaled(services.stores, () => advanceCase(services, caller, opened));

  const { memories, facts } = rememberedFor(caller, await presentMemoriesAndFacts(view, shown), []);
  return {
    ...itemAt(memories, 0),
    facts,
    requestId: opened?.id,
    pending,
    ...degradedMasking(services),
    warnings,
  };
}

/** The case completes once the old text is purged. */
async function caseOf(
  services: Services,
  { id: space, tenant, owner }: OpenSpace,
  deleted: readonly LedgerRecord[],
  details: CaseDetails,
): Promise<NewCase> {
  const given = {
    tenant,
    kind: 'correction',
    space: owner.id,
    tally: tallyOf(deleted),
    ids: idsOf(deleted),
  } as const;
  const target = { space, ids: [], awaited: idsOf(deleted), vectorIds: vectorIdsOf(deleted), valueIds: [] };
  return {
    case: await newCase(services, given, details),
    parts: [{ space: owner.id, valueIds: [], targets: [target], hidden: true }],
  };
}

import { placeFor, requireLayer, requireScope } from '../auth/permissions.js';
import type { Page } from '../contract/common.js';
import type { Dispute, ResolveRequest, ReviewQuery } from '../contract/teams.js';
import type { Caller } from '../domain/access.js';
import { EMPTY_PAGE, readCursor, takePage } from '../domain/paging.js';
import { isFact, type FactRecord, type Stored } from '../domain/records.js';
import { resolveFor } from '../facts/disputes.js';
import { distinct, idsOf, itemAt } from '../platform/lists.js';
import { presentFacts, rivalsOf } from '../records/kinds/fact.js';
import { beginRead, notFound } from '../records/read.js';
import { maskForRecords } from '../records/storage-masking.js';
import { amend } from '../records/write.js';
import type { Services } from '../services.js';
import { openFact, sealFact } from '../vault/bodies.js';
import { revealedUser } from './review-proposal.js';
import { requireSeen, versionOf } from './seen-version.js';

export async function listDisputes(
  services: Services,
  caller: Caller,
  query: ReviewQuery,
): Promise<Page<Dispute>> {
  const read = await beginRead(services, caller, query);
  if (!read) return EMPTY_PAGE;
  const { view } = read;
  const disputes: { seq: number; sides: Stored<FactRecord>[] }[] = [];
  const flagged = {
    ...read.query,
    kinds: ['fact'],
    statuses: ['disputed'],
    cursor: readCursor(query.cursor),
    limit: query.limit + 1,
  } as const;
  for await (const page of view.records.pages(flagged)) {
    for (const fact of page.filter(isFact)) {
      const rivals = await rivalsOf(view, fact, view.now);
      // A dispute is listed once, under its oldest side.
      if (rivals.length > 0 && rivals.every(({ seq }) => seq > fact.seq))
        disputes.push({ seq: fact.seq, sides: [fact, ...rivals] });
    }
    if (disputes.length > query.limit) break;
  }
  const { rows, nextCursor } = takePage(disputes, query.limit);
  await read.audit(
    'fact.read',
    rows.flatMap(({ sides }) => sides),
  );
  return {
    items: await Promise.all(
      rows.map(async ({ sides }) => ({
        facts: await presentFacts(view, sides),
        version: versionOf(sides),
        user: await revealedUser(services, view, itemAt(sides, 0)),
      })),
    ),
    nextCursor,
  };
}

/** Ends a dispute in favour of one fact. The others stay in the history, with who chose, when and why. */
export async function resolveDispute(
  services: Services,
  caller: Caller,
  id: string,
  request: ResolveRequest,
): Promise<Dispute> {
  requireScope(caller, 'memory:read');
  requireLayer(caller, 'facts');
  const { view, shown } = await amend<FactRecord>(services, caller, {
    place: await placeFor(services.tenants, caller, request, 'write'),
    id,
    what: 'disputed fact',
    is: isFact,
    action: 'dispute.resolve',
    async draft(space, winner, now) {
      const rivals = await rivalsOf(space, winner, now);
      requireSeen(request.version, [winner, ...rivals], 'dispute');
      const losers = rivals.map((rival) => openFact(space, rival));
      if (losers.length === 0) throw notFound('disputed fact');
      const field = { text: request.reason ?? '' };
      const masking = await maskForRecords(services, space, [field], undefined);
      const { text } = masking.of(field);
      const how = {
        rule: 'manual',
        agent: caller.agent,
        reason: text === '' ? null : text,
        at: now,
      } as const;
      const put = resolveFor(openFact(space, winner), losers, how, space.policy.lifetimes).map(
        ({ record, body }) =>
          sealFact(space, {
            record: { ...record, valueIds: distinct([...record.valueIds, ...masking.valueIds([text])]) },
            body,
          }),
      );
      return { masking, put, shown: put };
    },
  });
  const version = versionOf(await view.records.get(idsOf(shown)));
  return { facts: await presentFacts(view, shown.filter(isFact)), version };
}

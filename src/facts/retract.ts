import { placeFor, requireLayer } from '../auth/permissions.js';
import type { Fact, RetractRequest } from '../contract/facts.js';
import type { Caller } from '../domain/access.js';
import { endFact, predecessorOf } from '../domain/facts.js';
import { isFact, PUBLISHED, type FactRecord } from '../domain/records.js';
import { distinct, itemAt } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { presentFact } from '../records/kinds/fact.js';
import { maskForRecords } from '../records/storage-masking.js';
import { factFor } from '../records/write-only.js';
import { amend } from '../records/write.js';
import type { Services } from '../services.js';
import { openFact, sealFact } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';
import { asRetracted } from './statements.js';

/** Marks a fact as never true. The fact stays in the history, and its predecessor is current again. */
export async function retractFact(
  services: Services,
  caller: Caller,
  id: string,
  request: RetractRequest,
): Promise<Fact> {
  requireLayer(caller, 'facts');
  const { view, shown } = await amend<FactRecord>(services, caller, {
    place: await placeFor(services.tenants, caller, request, 'write'),
    id,
    what: 'fact',
    is: isFact,
    statuses: [...PUBLISHED, 'retracted'],
    action: 'fact.retract',
    async draft(space, stored, now) {
      if (stored.status === 'retracted') return { put: [], shown: [stored] };
      const field = { text: request.reason };
      const masking = await maskForRecords(services, space, [field], request.userId);
      const { text } = masking.of(field);
      const valueIds = distinct([...stored.valueIds, ...masking.valueIds([text])]);
      const retracted = sealFact(
        space,
        asRetracted(space, openFact(space, { ...stored, valueIds }), text, now),
      );
      return { masking, put: [retracted, ...(await predecessorsOf(space, stored, now))], shown: [retracted] };
    },
  });
  return factFor(caller, presentFact(view, itemAt(shown.filter(isFact), 0)));
}

/** The fact that ended when this fact began, extended to this fact's end. Empty if there is none. */
async function predecessorsOf(space: OpenSpace, fact: FactRecord, now: Instant): Promise<FactRecord[]> {
  const { subject, validUntil } = fact.edge;
  const before = predecessorOf(openFact(space, fact), await space.records.factsAbout(subject), now);
  return before
    ? [sealFact(space, endFact(openFact(space, before), validUntil, now, space.policy.lifetimes))]
    : [];
}

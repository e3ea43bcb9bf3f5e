import { eventOf } from '../../audit/events.js';
import { userFor } from '../../auth/permissions.js';
import type { Fact, RetractRequest } from '../../contract/facts.js';
import type { Caller } from '../../domain/access.js';
import { MemveilError } from '../../domain/errors.js';
import { endedAt } from '../../domain/facts.js';
import { isFact, isLive, type FactRecord } from '../../domain/records.js';
import { leaseFor } from '../../stores/ledger/jobs.js';
import type { Lease } from '../../stores/ledger/port.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { applyLease } from '../indexing.js';
import type { MemoryParts } from '../parts.js';
import { presentFact } from '../present.js';
import { maskForStorage } from '../storage-masking.js';

/** Marks a fact as never true. Unlike a deletion it stays on the record, and what it had replaced is current again. */
export async function retractFact(
  parts: MemoryParts,
  caller: Caller,
  id: string,
  { userId, reason }: RetractRequest,
): Promise<Fact> {
  const found = await parts.spaces.find(await userFor(parts.tenants, caller, userId));
  const outcome =
    found &&
    (await parts.spaces.change<{ fact: Fact; lease: Lease | null } | null>(found.id, async (space) => {
      const now = parts.clock();
      const [stored] = await parts.stores.ledger.records.get(space.id, [id]);
      if (!stored || !isFact(stored) || !isLive(stored, now)) return { change: null, result: null };
      const view = { ...space, reveal: false, now };
      if (stored.status === 'retracted')
        return { change: null, result: { fact: presentFact(view, stored), lease: null } };

      const field = { text: reason };
      const masking = await maskForStorage(parts, space, [field]);
      const { text } = masking.of(field);
      const { record, body } = openFact(space.cipher, stored);
      const valueIds = [...new Set([...record.valueIds, ...masking.valueIds([text])])];
      const retracted = sealFact(space.cipher, {
        record: { ...record, status: 'retracted', valueIds },
        body: {
          ...body,
          retraction: { reason: text, at: now },
          historyUntil: now + space.policy.lifetimes.fact,
        },
      });
      const restored = await predecessorsOf(parts, space, stored);
      const lease = leaseFor(space.id, restored, now);
      const audit = [eventOf(caller, 'fact.retract', space.id, [id], now)];
      return {
        change: {
          put: [retracted, ...restored],
          ...masking.change({ held: [], linked: valueIds }),
          index: lease,
          audit,
        },
        result: { fact: presentFact({ ...view, values: masking.values }, retracted), lease },
      };
    }));
  if (!outcome) throw new MemveilError('not_found', 'This user has no such fact.');
  if (outcome.lease) await applyLease(parts, outcome.lease);
  return outcome.fact;
}

/** The facts that ended when this one began, running on for as long as it would have. */
async function predecessorsOf(
  { stores, clock }: MemoryParts,
  space: OpenSpace,
  fact: FactRecord,
): Promise<FactRecord[]> {
  const { subject, predicate, validFrom, validUntil } = fact.edge;
  const { supersedes } = openFact(space.cipher, fact).body;
  const timeline = (await stores.ledger.records.about(space.id, subject)).filter(
    ({ edge }) => edge.predicate === predicate,
  );
  const ended = timeline.filter(
    (other) =>
      other.id !== fact.id &&
      other.status !== 'retracted' &&
      isLive(other, clock()) &&
      other.edge.validUntil === validFrom,
  );
  // Where the one that it replaced has itself been retracted, an earlier one has taken that one's place.
  const before =
    ended.find((other) => other.id === supersedes) ?? (supersedes === null ? undefined : ended.at(-1));
  return before
    ? [
        sealFact(
          space.cipher,
          endedAt(openFact(space.cipher, before), validUntil, clock(), space.policy.lifetimes),
        ),
      ]
    : [];
}

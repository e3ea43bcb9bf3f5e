/** Gives stored records the expiry that they would have got under shorter retention periods. */
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import { addUp } from '../../domain/cases.js';
import { LIMITS } from '../../domain/limits.js';
import { isFact, isLive, type FactRecord, type LedgerRecord } from '../../domain/records.js';
import type { Lifetimes } from '../../domain/retention.js';
import { chunks, idsOf } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';
import { earlier, type Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { journaled } from '../../stores/journaling.js';
import type { JournalEvent } from '../../stores/keys/port.js';
import type { Removal } from '../../stores/ledger/port.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import type { OpenSpace, Plan } from '../../vault/spaces.js';
import { vectorIdsOf } from '../purge.js';
import { tryToPurge } from './delete.js';
import { tallyOf, type Found } from './find-targets.js';

type RetentionEntry = JournalEvent & { kind: 'retention' };

const PAGE = 200;

/** A target's `ids` get an earlier expiry. Of those, the `awaited` ones have then expired. */
export async function findExpiring(
  { stores, clock }: Services,
  spaces: readonly OpenSpace[],
  lifetimes: Lifetimes,
  writtenBy: Instant,
): Promise<Found> {
  const found: Found = { targets: [], tally: {}, ids: [] };
  for (const space of spaces) {
    const [ids, expired] = [new Array<string>(), new Array<LedgerRecord>()];
    for await (const page of stores.ledger.records.pages(space.id, PAGE, space.owner.id)) {
      const records = (await space.records.admit(page)).filter(({ createdAt }) => createdAt <= writtenBy);
      const shorter = await shortened(space, records, lifetimes, clock());
      ids.push(...idsOf(shorter));
      expired.push(...shorter.filter((record) => !isLive(record, clock())));
    }
    if (ids.length === 0) continue;
    found.targets.push({
      space: space.id,
      ids,
      awaited: idsOf(expired),
      vectorIds: vectorIdsOf(expired),
      valueIds: [],
    });
    found.tally = addUp(found.tally, { ...tallyOf(expired), shortened: ids.length });
    found.ids.push(...idsOf(expired.slice(0, LIMITS.pageSize - found.ids.length)));
  }
  return found;
}

export function shortenAndJournal(
  services: Services,
  caller: Caller,
  target: Removal,
  lifetimes: Lifetimes,
): Promise<void> {
  return journaled(services.stores, async () => {
    for (const ids of chunks(target.ids, PAGE)) {
      const entry = {
        kind: 'retention',
        tenant: caller.tenant,
        at: services.clock(),
        space: target.space,
        ids,
        lifetimes,
      } as const;
      await shortenExpiries(services, caller, entry, entry);
    }
  });
}

/**
 * Purges only the records that had expired by the time of the entry. Those that expired later may be under a hold that
 * the replay has not reached yet.
 */
export async function replayRetention(
  services: Services,
  caller: Caller,
  entry: RetentionEntry,
): Promise<void> {
  const { space, ids, at } = entry;
  await shortenExpiries(services, caller, entry);
  const expired = (await services.stores.ledger.records.get(space, ids)).filter(
    (record) => !isLive(record, at),
  );
  await tryToPurge(services, caller, { space, ids: idsOf(expired), valueIds: [] });
}

/** A restriction that has begun since the selection keeps the records all the same, because it defers their purge. */
async function shortenExpiries(
  services: Services,
  caller: Caller,
  { space: id, ids, lifetimes, at }: RetentionEntry,
  journal?: RetentionEntry,
): Promise<void> {
  const plan: Plan<null> = async (space) => {
    const put = await shortened(space, await space.records.get(ids), lifetimes, at);
    const audit = [eventOf(caller, 'retention.apply', id, idsOf(put), services.clock())];
    return { change: put.length > 0 ? { put, audit, journal } : null, result: null };
  };
  await services.spaces.change(id, plan, EVEN_RESTRICTED);
}

/** The live records whose expiry comes earlier under these periods, in their new state. */
async function shortened(
  space: OpenSpace,
  records: readonly LedgerRecord[],
  lifetimes: Lifetimes,
  now: Instant,
): Promise<LedgerRecord[]> {
  const changed: LedgerRecord[] = [];
  for (const record of records.filter((stored) => isLive(stored, now))) {
    await pause();
    const next = isFact(record)
      ? shortenedFact(space, record, lifetimes)
      : { ...record, expiresAt: await expiryUnder(space, record, lifetimes) };
    if (next.expiresAt !== record.expiresAt) changed.push(next);
  }
  return changed;
}

/** An expiry that a caller asked for stays. A digest ends with the first of the messages that it quotes. */
async function expiryUnder(
  space: OpenSpace,
  record: LedgerRecord,
  lifetimes: Lifetimes,
): Promise<Instant | null> {
  const { kind, retention, at, createdAt, expiresAt, explicitExpiry } = record;
  if (explicitExpiry) return expiresAt;
  if (kind !== 'digest') return earlier(expiresAt, (kind === 'task' ? at : createdAt) + lifetimes[retention]);
  const sources = await space.records.get(idsOf(record.sources));
  const ends = await Promise.all(sources.map((source) => expiryUnder(space, source, lifetimes)));
  return ends.reduce(earlier, expiresAt);
}

/** Only a past or proposed fact has a period. */
function shortenedFact(space: OpenSpace, record: FactRecord, lifetimes: Lifetimes): FactRecord {
  const { body } = openFact(space, record);
  if (body.historyUntil === null) return record;
  const { status, createdAt, edge } = record;
  const endedAt = body.retraction?.at ?? Math.max(edge.validUntil ?? createdAt, createdAt);
  const limit = endedAt + (status === 'proposed' ? lifetimes.episode : lifetimes.fact);
  return limit < body.historyUntil
    ? sealFact(space, { record, body: { ...body, historyUntil: limit } })
    : record;
}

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
import type { Removal } from '../../stores/ledger/port.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { vectorIdsOf } from '../purge.js';
import { tallyOf, type Found } from './find-targets.js';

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

export async function shortenExpiries(
  services: Services,
  caller: Caller,
  target: Removal,
  lifetimes: Lifetimes,
): Promise<void> {
  for (const ids of chunks(target.ids, PAGE)) {
    await services.spaces.change(target.space, async (space) => {
      const now = services.clock();
      const put = await shortened(space, await space.records.get(ids), lifetimes, now);
      const audit = [eventOf(caller, 'retention.apply', space.id, idsOf(put), now)];
      return { change: put.length > 0 ? { put, audit } : null, result: null };
    });
  }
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

import { endFact } from '../../domain/facts.js';
import { audienceOf, isFact, isLive, type FactRecord, type LedgerRecord } from '../../domain/records.js';
import { distinct, idsOf } from '../../platform/lists.js';
import type { Instant } from '../../platform/time.js';
import { forgetRulesOf } from '../../records/kinds.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';

export interface Cascade {
  /** The named records, and all records that cannot outlive them. */
  deleted: LedgerRecord[];
  /** Records that other sources still support, rewritten without the deleted ones. */
  survivors: LedgerRecord[];
}

/**
 * Works out what deleting these ids takes with it, by following the links from sources to derived records.
 */
export async function cascadeFrom(space: OpenSpace, ids: readonly string[]): Promise<Cascade> {
  const deleted = new Map<string, LedgerRecord>(
    (await space.records.get(ids)).map((record) => [record.id, record]),
  );
  const survivors = new Map<string, LedgerRecord>();
  const gone = new Set(ids);

  for (let frontier = ids; frontier.length > 0;) {
    const derived = (await space.records.derivedFrom(frontier)).filter(({ id }) => !gone.has(id));
    const next: string[] = [];
    for (const record of derived) {
      const rest = forgetRulesOf(record).withoutSources(space, record, gone);
      if (rest) {
        survivors.set(record.id, rest);
      } else {
        survivors.delete(record.id);
        deleted.set(record.id, record);
        next.push(record.id);
      }
    }
    for (const id of next) gone.add(id);
    frontier = next;
  }
  return { deleted: [...deleted.values()], survivors: [...survivors.values()] };
}

/**
 * Deleting a fact never makes its predecessor current again. But a scheduled fact has not replaced anything
 * yet. So when a scheduled fact is deleted, the current fact runs on.
 */
async function factsThatRunOn(space: OpenSpace, cascade: Cascade, now: Instant): Promise<FactRecord[]> {
  const deleted = new Set(cascade.deleted.map(({ id }) => id));
  const calledOff = cascade.deleted
    .filter(isFact)
    .filter((fact) => isLive(fact, now) && fact.status !== 'proposed' && fact.edge.validFrom > now);
  const runningOn = new Map<string, FactRecord>();

  for (const scheduled of calledOff.toSorted((a, b) => a.edge.validFrom - b.edge.validFrom)) {
    const { edge } = scheduled;
    for (const stored of await space.records.factsAbout(edge.subject)) {
      if (stored.edge.predicate !== edge.predicate || audienceOf(stored) !== audienceOf(scheduled)) continue;
      const fact =
        runningOn.get(stored.id) ??
        cascade.survivors.filter(isFact).find((survivor) => survivor.id === stored.id) ??
        stored;
      if (deleted.has(fact.id) || !isLive(fact, now) || fact.edge.validUntil !== edge.validFrom) continue;
      runningOn.set(
        fact.id,
        sealFact(space, endFact(openFact(space, fact), edge.validUntil, now, space.policy.lifetimes)),
      );
    }
  }
  return [...runningOn.values()];
}

/** What to commit so that these records and their cascade are hidden. */
export interface Hiding {
  /** The records that are deleted now, in their new state. */
  deleted: LedgerRecord[];
  /** Those records, and all others that change. */
  changed: LedgerRecord[];
  /** The changed facts that the graph must learn of. */
  runningOn: FactRecord[];
  /** The vault entries that no other live record uses. A value leaves the vault with its last record. */
  released: string[];
}

export async function hidingOf(
  ledger: Ledger,
  space: OpenSpace,
  ids: readonly string[],
  now: Instant,
): Promise<Hiding> {
  const cascade = await cascadeFrom(space, ids);
  const deleted = cascade.deleted
    .filter((record) => record.deletedAt === null)
    .map((record) => ({ ...record, deletedAt: now, sourceKey: null }));
  const runningOn = await factsThatRunOn(space, cascade, now);
  const survivors = cascade.survivors.filter(({ id }) => !runningOn.some((fact) => fact.id === id));
  const valueIds = distinct(deleted.flatMap((record) => record.valueIds));
  const uses = await ledger.values.uses(space.id, valueIds, { liveAt: now, except: idsOf(deleted) });
  const released = idsOf(uses.filter(({ used }) => !used));
  return { deleted, changed: [...deleted, ...survivors, ...runningOn], runningOn, released };
}

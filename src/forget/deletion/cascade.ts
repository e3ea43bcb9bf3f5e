import { endedAt, type OpenFact } from '../../domain/facts.js';
import { audienceOf, isFact, isLive, type FactRecord, type LedgerRecord } from '../../domain/records.js';
import type { Instant } from '../../platform/time.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';

export interface Cascade {
  /** The records themselves, and all that derives from them alone. */
  doomed: LedgerRecord[];
  /** Facts that other sources still support, rewritten without the doomed ones. */
  survivors: FactRecord[];
}

/** Works out what forgetting these ids takes with it, by following the links from sources to what they gave rise to. */
export async function cascadeFrom(space: OpenSpace, ids: readonly string[]): Promise<Cascade> {
  const doomed = new Map<string, LedgerRecord>(
    (await space.records.get(ids)).map((record) => [record.id, record]),
  );
  const survivors = new Map<string, FactRecord>();
  const gone = new Set(ids);

  for (let frontier = ids; frontier.length > 0;) {
    const derived = (await space.records.derivedFrom(frontier)).filter(({ id }) => !gone.has(id));
    const next: string[] = [];
    for (const record of derived) {
      const rest = isFact(record) ? withoutSources(openFact(space, record), gone) : undefined;
      if (rest && (rest.body.standalone || rest.record.sources.length > 0)) {
        survivors.set(record.id, sealFact(space, rest));
      } else {
        survivors.delete(record.id);
        doomed.set(record.id, record);
        next.push(record.id);
      }
    }
    for (const id of next) gone.add(id);
    frontier = next;
  }
  return { doomed: [...doomed.values()], survivors: [...survivors.values()] };
}

function withoutSources({ record, body }: OpenFact, gone: ReadonlySet<string>): OpenFact {
  return {
    record: { ...record, sources: record.sources.filter(({ id }) => !gone.has(id)) },
    body: {
      ...body,
      sourceIds: Object.fromEntries(Object.entries(body.sourceIds).filter(([id]) => !gone.has(id))),
    },
  };
}

/**
 * Deleting a fact never makes its predecessor current again. But a scheduled fact has not replaced anything yet,
 * so when it is called off, the present one runs on.
 */
export async function reprievedFacts(
  space: OpenSpace,
  cascade: Cascade,
  now: Instant,
): Promise<FactRecord[]> {
  const doomed = new Set(cascade.doomed.map(({ id }) => id));
  const calledOff = cascade.doomed
    .filter(isFact)
    .filter((fact) => isLive(fact, now) && fact.status !== 'proposed' && fact.edge.validFrom > now);
  const reprieved = new Map<string, FactRecord>();

  for (const scheduled of calledOff.toSorted((a, b) => a.edge.validFrom - b.edge.validFrom)) {
    const { edge } = scheduled;
    for (const stored of await space.records.about(edge.subject)) {
      if (stored.edge.predicate !== edge.predicate || audienceOf(stored) !== audienceOf(scheduled)) continue;
      const fact =
        reprieved.get(stored.id) ?? cascade.survivors.find((survivor) => survivor.id === stored.id) ?? stored;
      if (doomed.has(fact.id) || !isLive(fact, now) || fact.edge.validUntil !== edge.validFrom) continue;
      reprieved.set(
        fact.id,
        sealFact(space, endedAt(openFact(space, fact), edge.validUntil, now, space.policy.lifetimes)),
      );
    }
  }
  return [...reprieved.values()];
}

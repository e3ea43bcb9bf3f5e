import { randomUUID } from 'node:crypto';
import type { Blind } from '../../domain/brands.js';
import { endFact, type OpenFact } from '../../domain/facts.js';
import { predicateName } from '../../domain/predicates.js';
import { PUBLISHED, soleReaderOf, type FactRecord } from '../../domain/records.js';
import { statementOf } from '../../facts/statements.js';
import { Timelines } from '../../facts/timelines.js';
import { groupBy } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import { earlier, hasPassed, type Instant } from '../../platform/time.js';
import { isSingleValued } from '../../policy/policy.js';
import { copiedFact } from '../../records/kinds/fact.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import { entityKey, predicateKey } from '../../vault/entity-keys.js';
import { composeMasked } from '../../vault/passages.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { Copier } from './copier.js';

/** A guest's fact as the user would have it, before it meets the user's own facts. */
interface Copy extends OpenFact {
  original: FactRecord;
}

/**
 * The copies, and the user's own facts that they confirm or end. A fact on which the user has nothing is copied as it
 * is. The others are stated again in order of time, as if the user had said them.
 */
export async function copyFacts(
  copier: Copier,
  facts: readonly FactRecord[],
  now: Instant,
): Promise<FactRecord[]> {
  const put: FactRecord[] = [];
  for (const [reader, own] of groupBy(facts, soleReaderOf)) {
    const timelines = new Timelines(copier.to, now, reader && copier.key(reader));
    const copies = await copiesOf(copier, timelines, own);
    const contested: Copy[] = [];
    for (const copy of copies) {
      if (await hasRival(copier.to, timelines, copy, now)) contested.push(copy);
      else put.push(sealFact(copier.to, copy));
    }
    put.push(...(await stateInOrder(copier, timelines, contested, now)));
  }
  return put;
}

async function copiesOf(copier: Copier, timelines: Timelines, facts: readonly FactRecord[]): Promise<Copy[]> {
  const { from, to } = copier;
  const bodies = await mapWithPauses(facts, (original) => ({
    original,
    body: copiedFact(from, original, copier),
  }));
  const entities = await placeEntities(
    to,
    timelines,
    bodies.map(({ body }) => body),
  );
  // A team's fact about a user has only bare tokens, so its keys cannot be made from its texts.
  const keyOf = (key: Blind, text: string): Blind =>
    to.team !== null && key !== entityKey(from, text) ? copier.key(key) : entityKey(to, text);

  return mapWithPauses(bodies, ({ original, body }) => {
    const subject = composeMasked(entities.get(body.subject) ?? body.subject);
    const entity = body.entity && (entities.get(body.entity) ?? body.entity);
    const edge = {
      ...original.edge,
      subject: keyOf(original.edge.subject, subject),
      predicate: predicateKey(to, body.predicate),
      object: keyOf(original.edge.object, entity ?? body.value),
    };
    return { original, record: { ...copier.fieldsOf(original), edge }, body: { ...body, subject, entity } };
  });
}

/** The guest's "dog" is the user's "dog" unless their names differ. Then it becomes "dog 2". */
async function placeEntities(
  to: OpenSpace,
  timelines: Timelines,
  facts: readonly OpenFact['body'][],
): Promise<Map<string, string>> {
  const placed = new Map<string, string>();
  for (const { entity, predicate: link } of facts) {
    if (entity === null || placed.has(entity)) continue;
    const name = facts.findLast(
      ({ subject, predicate }) => subject === entity && predicate === 'name',
    )?.value;
    for (let number = 1; !placed.has(entity); number++) {
      const candidate = entity.replace(/(?: \d+)?$/, number === 1 ? '' : ` ${number}`);
      if ([...placed.values()].includes(candidate)) continue;
      const names = (await timelines.about(candidate)).filter(({ body }) => body.predicate === 'name');
      const isSame =
        name === undefined || names.some(({ record }) => record.edge.object === entityKey(to, name));
      if (link === 'partner' || names.length === 0 || isSame) placed.set(entity, candidate);
    }
  }
  return placed;
}

async function hasRival(
  to: OpenSpace,
  timelines: Timelines,
  { record, body }: Copy,
  now: Instant,
): Promise<boolean> {
  const { subject, predicate, object, validFrom, validUntil } = record.edge;
  // In a team, stating a past fact again would open its disputes again.
  if (!PUBLISHED.includes(record.status) || hasPassed(validUntil, to.team === null ? validFrom : now))
    return false;
  const single = isSingleValued(to.policy, predicateName(body.predicate));
  return (await timelines.on({ subject, predicate })).some(
    (other) =>
      single ||
      other.record.edge.object === object ||
      (body.topic !== null && other.body.topic === body.topic),
  );
}

async function stateInOrder(
  copier: Copier,
  timelines: Timelines,
  copies: readonly Copy[],
  now: Instant,
): Promise<FactRecord[]> {
  const { to } = copier;
  // A fact that the guest repeated later also counts from then, against whatever the user said in between.
  const said = copies.flatMap((copy) => {
    const [{ validFrom }, { assertedAt }] = [copy.record.edge, copy.body];
    return (assertedAt > validFrom ? [validFrom, assertedAt] : [validFrom]).map((at) => ({ copy, at }));
  });
  const [rejected, origins] = [new Array<FactRecord>(), new Map<string, Copy>()];
  for (const { copy, at } of said.toSorted((a, b) => a.at - b.at)) {
    const { record, body } = copy;
    const isFirst = at === record.edge.validFrom;
    const statement = {
      ...statementOf(to, copy),
      topic: body.topic,
      speaker: body.speaker,
      isRead: body.onlyRead,
    };
    const fresh = isFirst ? record.id : randomUUID();
    const id = await timelines.state({
      ...statement,
      id: fresh,
      object: body.entity ?? undefined,
      validFrom: at,
    });
    // The user's system of record says otherwise. The fact is kept as history that was never current.
    if (id === null && isFirst) rejected.push(sealFact(to, endFact(copy, at, now, to.policy.lifetimes)));
    if (id === null) continue;
    copier.ids.set(copy.original.id, id);
    if (id === fresh) origins.set(id, copy);

    const { validUntil } = record.edge;
    const isReplaced = copies.some((other) => other.body.supersedes === record.id);
    const placed = timelines.changed.get(id);
    if (validUntil === null || isReplaced || at < body.assertedAt || !placed) continue;
    const fact = openFact(to, placed);
    if (!hasPassed(placed.edge.validUntil, validUntil) && fact.body.assertedAt <= validUntil)
      await timelines.endFact(fact, validUntil);
  }
  const changed = await mapWithPauses([...timelines.changed.values()], (record) =>
    withOrigin(to, record, origins.get(record.id)),
  );
  return [...rejected, ...changed];
}

/** Gives a fact what a statement has no field for, so that a merge lengthens no retention. */
function withOrigin(to: OpenSpace, placed: FactRecord, origin: Copy | undefined): FactRecord {
  if (!origin) return placed;
  const { record, body } = openFact(to, placed);
  const historyUntil =
    body.historyUntil === null ? null : earlier(body.historyUntil, origin.body.historyUntil);
  return sealFact(to, {
    record: { ...record, createdAt: origin.record.createdAt },
    body: { ...body, historyUntil, standalone: body.standalone || origin.body.standalone },
  });
}

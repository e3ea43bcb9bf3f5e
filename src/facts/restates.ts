import { isFact, isMemory, type FactRecord, type LedgerRecord } from '../domain/records.js';
import { termsOf } from '../language/terms.js';
import { addTo } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { openFact, openMemory, sealMemory } from '../vault/bodies.js';
import { standingLabel } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';

/** Whether a message says no more than the facts that were read from it: their values, and one word for each predicate. */
export function onlyRestates(text: string, values: readonly string[]): boolean {
  if (values.length === 0) return false;
  const stated = new Set(values.flatMap((value) => termsOf(value, text)));
  return termsOf(text).filter((term) => !stated.has(term)).length <= values.length;
}

/** Takes a message out of the profile if its facts say the same. Facts are shorter, and get corrected. */
export function leaveProfileToFacts(
  space: OpenSpace,
  records: readonly LedgerRecord[],
  facts: readonly LedgerRecord[],
): Promise<LedgerRecord[]> {
  const bySource = new Map<string, FactRecord[]>();
  for (const fact of facts.filter(isFact)) for (const { id } of fact.sources) addTo(bySource, id, fact);
  return mapWithPauses(records, (record) =>
    withoutStandingLabel(space, record, bySource.get(record.id) ?? []),
  );
}

function withoutStandingLabel(
  space: OpenSpace,
  record: LedgerRecord,
  own: readonly FactRecord[],
): LedgerRecord {
  if (own.length === 0 || !isMemory(record)) return record;
  const { reading, ...body } = openMemory(space, record);
  if (!reading?.standing) return record;
  const bodies = own.map((fact) => openFact(space, fact).body);
  const isStated = bodies.some(({ predicate }) => predicate === reading.standing?.predicate);
  const values = bodies.map(({ value }) => value);
  if (!isStated && !onlyRestates(body.text, values)) return record;
  const label = standingLabel(space.cipher, reading.standing.predicate);
  const labels = record.labels.filter((other) => other !== label);
  return sealMemory(space, { ...record, labels }, { ...body, reading: { ...reading, standing: undefined } });
}

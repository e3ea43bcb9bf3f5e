import { isLive, isMemory, type MemoryRecord, type OpenMemory } from '../../domain/records.js';
import { groupBy, itemAt } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import type { Instant } from '../../platform/time.js';
import { copiedMemory } from '../../records/kinds/memory.js';
import { plainOf } from '../../remember/repeats.js';
import { seriesOf } from '../../remember/versions.js';
import { openMemory, sealMemory } from '../../vault/bodies.js';
import { sourceKeyOf } from '../../vault/labels.js';
import type { Copier } from './copier.js';

export interface Repeats {
  /** The memories to copy, each with the source key of its copy. */
  fresh: { record: MemoryRecord; sourceKey: MemoryRecord['sourceKey'] }[];
  /** The ids of the repeats that the user has since corrected. Nothing that rests on them alone may be copied. */
  outdated: string[];
}

/** Finds the messages that the user already has under the same source id, as after a client has resent its transcript. */
export async function findRepeats(
  copier: Copier,
  records: readonly MemoryRecord[],
  now: Instant,
): Promise<Repeats> {
  const { from, to } = copier;
  const keyed = await mapWithPauses(records, (record) => {
    const [{ sourceId, text }, { session, agent }] = [openMemory(from, record), copier.fieldsOf(record)];
    const apartFor = record.private || record.status === 'proposed' ? agent : null;
    const sourceKey =
      record.sourceKey && sourceId !== null ? sourceKeyOf(to, session, sourceId, apartFor) : null;
    return { record, text, sourceKey };
  });
  const taken = await to.records.bySourceKey(keyed.flatMap(({ sourceKey }) => sourceKey ?? []));
  const theirs = new Map(taken.filter(isMemory).map((record) => [record.sourceKey, record]));
  const sorted: Repeats = { fresh: [], outdated: [] };
  for (const { record, text, sourceKey } of keyed) {
    const other = theirs.get(sourceKey);
    const body = other && isLive(other, now) ? openMemory(to, other) : undefined;
    const isSame = body && plainOf(to, body.text) === plainOf(from, text);
    if (other && (isSame || body?.corrections)) copier.ids.set(record.id, other.id);
    else sorted.fresh.push({ record, sourceKey: other ? null : sourceKey });
    if (body?.corrections && !isSame) sorted.outdated.push(record.id);
  }
  return sorted;
}

/** The copies, and the user's own versions that they replace. */
export async function copyMemories(
  copier: Copier,
  memories: Repeats['fresh'],
  now: Instant,
): Promise<MemoryRecord[]> {
  const copies = await mapWithPauses(memories, ({ record, sourceKey }): OpenMemory => {
    const body = copiedMemory(openMemory(copier.from, record), copier);
    return {
      record: { ...copier.fieldsOf(record), sourceKey },
      body: { ...body, series: body.series && copier.key(body.series) },
    };
  });
  const titled = groupBy(
    copies.filter(({ body }) => body.series),
    ({ record, body }) => `${body.series} ${record.kind} ${record.private && record.agent}`,
  );
  const changed = new Map(copies.map((copy) => [copy.record.id, copy]));
  for (const versions of titled.values())
    for (const version of await joinedVersions(copier, versions, now))
      changed.set(version.record.id, version);
  return mapWithPauses([...changed.values()], ({ record, body }) => sealMemory(copier.to, record, body));
}

/** If both users have a title, the guest's versions are numbered after the user's, and the later one stays current. */
async function joinedVersions(
  { to }: Copier,
  copies: readonly OpenMemory[],
  now: Instant,
): Promise<OpenMemory[]> {
  const own = await seriesOf(to, itemAt(copies, 0), now);
  if (own.length === 0) return [];
  const highest = own.reduce((most, { body }) => Math.max(most, body.version ?? 0), 0);
  const numbered = copies.map(({ record, body }) => ({
    record,
    body: { ...body, version: highest + (body.version ?? 1) },
  }));
  const currentAt = (versions: readonly OpenMemory[]): Instant =>
    versions.find(({ record }) => record.status === 'active')?.record.createdAt ?? -Infinity;
  const replaced = (currentAt(copies) > currentAt(own) ? own : numbered)
    .filter(({ record }) => record.status === 'active')
    .map(({ record, body }): OpenMemory => ({ record: { ...record, status: 'superseded' }, body }));
  return [...numbered, ...replaced];
}

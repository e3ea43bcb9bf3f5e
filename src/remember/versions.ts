/** Notes and procedures that share a title are versions of one thing. Only the latest is recalled. */
import { audienceOf, isMemory, type MemoryRecord, type OpenMemory } from '../domain/records.js';
import { canonicalJson } from '../platform/json.js';
import { itemAt } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { openMemory, sealMemory } from '../vault/bodies.js';
import { labelsOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { DraftMemory } from './draft-memory.js';

const PAGE = 500;

/**
 * Gives the next version number to the memories that one call writes under a title. Unchanged content makes
 * no new version: the current version only gets the new expiry and `document`.
 */
export async function settleVersions(
  space: OpenSpace,
  memories: readonly DraftMemory[],
  now: Instant,
): Promise<{ put: MemoryRecord[]; shown: MemoryRecord[] }> {
  const first = itemAt(memories, 0);
  const series = await seriesOf(space, first, now);
  const current = series.filter(({ record }) => record.status === 'active');
  if (first.record.status === 'active' && contentOf(current) === contentOf(memories)) {
    const { expiresAt, explicitExpiry } = first.record;
    const checked = current.map(({ record, body }) =>
      sealMemory(
        space,
        { ...record, expiresAt, explicitExpiry },
        { ...body, document: first.body.document ?? body.document },
      ),
    );
    return { put: checked, shown: checked };
  }

  const version = 1 + series.reduce((highest, { body }) => Math.max(highest, body.version ?? 0), 0);
  const fresh = memories.map(({ record, body }) => sealMemory(space, record, { ...body, version }));
  const replaced = first.record.status === 'active' ? current.map(superseded) : [];
  return { put: [...replaced, ...fresh], shown: fresh };
}

/**
 * Publishes a proposed memory and the rest of its version. The version replaces earlier versions. If a later
 * version is already active, this version is published as superseded.
 */
export async function publishVersion(
  space: OpenSpace,
  proposal: MemoryRecord,
  now: Instant,
): Promise<Record<'put' | 'shown' | 'current', MemoryRecord[]>> {
  const proposed = { record: proposal, body: openMemory(space, proposal) };
  const { version = 0, title } = proposed.body;
  const series = title === undefined ? [proposed] : await seriesOf(space, proposed, now);
  const current = series.filter(({ record }) => record.status === 'active');
  const isLatest = current.every(({ body }) => (body.version ?? 0) < version);
  const shown = series
    .filter(({ body }) => body.version === proposed.body.version)
    .map(({ record }): MemoryRecord => ({ ...record, status: isLatest ? 'active' : 'superseded' }));
  const put = [...(isLatest ? current.map(superseded) : []), ...shown];
  return { put, shown, current: current.map(({ record }) => record) };
}

export async function seriesOf(
  space: OpenSpace,
  { record: member, body: { series: key } }: OpenMemory,
  now: Instant,
): Promise<OpenMemory[]> {
  const query = {
    kinds: [member.kind],
    labels: labelsOf(space, { session: null, series: key }),
    liveAt: now,
    owners: [member.owner],
    limit: PAGE,
  };
  const series: OpenMemory[] = [];
  for await (const page of space.records.pages(query)) {
    for (const record of page.filter(isMemory))
      if (audienceOf(record) === audienceOf(member)) series.push({ record, body: openMemory(space, record) });
  }
  return series;
}

function contentOf(version: readonly OpenMemory[]): string {
  return canonicalJson(
    version.map(({ body: { text, role, name, tags, metadata } }) => [text, role, name, tags, metadata]),
  );
}

function superseded({ record }: OpenMemory): MemoryRecord {
  return { ...record, status: 'superseded' };
}

import { placeFor } from '../../auth/permissions.js';
import { isFact, isLive, isMemory, type LedgerRecord } from '../../domain/records.js';
import { write } from '../../records/write.js';
import { openFact, openMemory, sealFact, sealMemory } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { Run } from '../run.js';
import { inPages, linesOfType, type Export } from './lines.js';

const PAGE = 200;

/** Gives events their causes and facts their predecessors, once all records have their new ids. */
export async function restoreLinks({ writing, caller, scratch }: Run, file: Export): Promise<void> {
  if (!writing) return;
  const { services } = writing;
  function* links(type: 'memory' | 'fact'): Iterable<[id: string, targets: string[]]> {
    for (const line of linesOfType(file, type)) {
      const exported =
        line.type === 'memory' ? (line.causes ?? []) : line.supersedes === null ? [] : [line.supersedes];
      const [id, targets] = [scratch.idOf(line.id), exported.flatMap((target) => scratch.idOf(target) ?? [])];
      if (id && targets.length > 0 && !targets.includes(id)) yield [id, targets];
    }
  }

  for (const type of ['memory', 'fact'] as const) {
    for (const page of inPages(links(type), PAGE)) {
      const targets = new Map(page);
      await write(services, caller, {
        place: await placeFor(services.tenants, caller, { userId: file.userId }, 'write'),
        session: null,
        action: `${type}.write`,
        async draft(space, now) {
          const records = (await space.records.get([...targets.keys()])).filter((record) =>
            isLive(record, now),
          );
          return {
            put: records.flatMap((record) => linked(space, record, targets.get(record.id) ?? [])),
            shown: [],
          };
        },
      });
    }
  }
}

/** The record with its links, or nothing if it already has them. */
function linked(space: OpenSpace, record: LedgerRecord, targets: string[]): LedgerRecord[] {
  if (isMemory(record)) {
    const body = openMemory(space, record);
    return body.causes ? [] : [sealMemory(space, record, { ...body, causes: targets })];
  }
  if (!isFact(record)) return [];
  const { body } = openFact(space, record);
  return body.supersedes === null
    ? [sealFact(space, { record, body: { ...body, supersedes: targets[0] ?? null } })]
    : [];
}

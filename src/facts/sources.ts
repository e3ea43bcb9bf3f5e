import type { StatedFact } from '../contract/facts.js';
import type { Place } from '../domain/access.js';
import { isMemory, isVisible, type MemoryRecord, type Reader, type Stored } from '../domain/records.js';
import { invalidField, type MemveilError } from '../platform/errors.js';
import { sessionIn } from '../records/read.js';
import type { Services } from '../services.js';
import { openMemory, stubOf } from '../vault/bodies.js';
import { sourceKeyOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Statement } from './statements.js';

type Reference = NonNullable<StatedFact['sources']>[number];

export function sourceOf(space: OpenSpace, record: MemoryRecord): Statement['sources'][number] {
  const { text, sourceId } = openMemory(space, record);
  return { stub: stubOf(space, record, text), sourceId };
}

/** Finds the memories that a stated fact names as its sources. `factIndex` is for the error. */
export async function resolveSources(
  services: Services,
  { place, space, reader }: { place: Place; space: OpenSpace; reader: Reader },
  references: readonly Reference[],
  factIndex: number,
): Promise<Statement['sources']> {
  async function find(reference: Reference): Promise<Stored[]> {
    if (typeof reference === 'string') return space.records.get([reference]);
    if ('memoryId' in reference) return space.records.get([reference.memoryId]);
    const session = await sessionIn(services, place, reference.sessionId);
    return space.records.bySourceKey(
      [null, reader.agent].map((privateTo) => sourceKeyOf(space, session, reference.sourceId, privateTo)),
    );
  }
  // A memory about one user cannot support a fact that would outlive that user's erasure.
  const mayBeSource = (record: Stored): boolean =>
    isVisible(record, reader) && [space.id, space.owner.id].includes(record.owner);

  const found = new Map<string, MemoryRecord>();
  for (const [index, reference] of references.entries()) {
    const record = (await find(reference)).filter(isMemory).find(mayBeSource);
    if (!record) throw unknownSource(factIndex, index);
    found.set(record.id, record);
  }
  return [...found.values()].map((record) => sourceOf(space, record));
}

export function unknownSource(factIndex: number, sourceIndex: number): MemveilError {
  return invalidField(`facts[${factIndex}].sources[${sourceIndex}]`, 'names no memory of this user or team');
}

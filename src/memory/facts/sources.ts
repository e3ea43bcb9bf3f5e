import type { StatedFact } from '../../contract/facts.js';
import type { User } from '../../domain/access.js';
import { invalidField, type MemveilError } from '../../domain/errors.js';
import { isMemory, isVisible, type MemoryRecord, type Reader, type Stored } from '../../domain/records.js';
import { openMemory, stubOf } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { sourceKeyOf } from '../draft-memories.js';
import type { MemoryParts } from '../parts.js';
import type { Statement } from './timelines.js';

type Reference = NonNullable<StatedFact['sources']>[number];

export function sourceOf(space: OpenSpace, record: MemoryRecord): Statement['sources'][number] {
  const { text, sourceId } = openMemory(space.cipher, record);
  return { stub: stubOf(space.cipher, record, text), sourceId };
}

/** Finds the memories that a stated fact names as its sources. `factIndex` is for the error. */
export async function resolveSources(
  { stores: { ledger }, tenants }: MemoryParts,
  { user, space, reader }: { user: User; space: OpenSpace; reader: Reader },
  references: readonly Reference[],
  factIndex: number,
): Promise<Statement['sources']> {
  async function find(reference: Reference): Promise<Stored[]> {
    if (typeof reference === 'string') return ledger.records.get(space.id, [reference]);
    if ('memoryId' in reference) return ledger.records.get(space.id, [reference.memoryId]);
    const session = await tenants.session(user, reference.sessionId);
    return ledger.records.bySourceKey(space.id, [sourceKeyOf(space, session, reference.sourceId)]);
  }

  const found = new Map<string, MemoryRecord>();
  for (const [index, reference] of references.entries()) {
    const [record] = await find(reference);
    if (!record || !isMemory(record) || !isVisible(record, reader)) throw unknownSource(factIndex, index);
    found.set(record.id, record);
  }
  return [...found.values()].map((record) => sourceOf(space, record));
}

export function unknownSource(factIndex: number, sourceIndex: number): MemveilError {
  return invalidField(`facts[${factIndex}].sources[${sourceIndex}]`, 'names no memory of this user');
}

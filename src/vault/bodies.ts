/** Sealing and opening records, each with the key of its owner. */
import type { Sealed } from '../domain/brands.js';
import { expiryOf, type OpenFact } from '../domain/facts.js';
import {
  isLive,
  isMemory,
  type FactBody,
  type FactRecord,
  type LedgerRecord,
  type MemoryBody,
  type MemoryRecord,
  type OpenMemory,
  type SourceStub,
  type WorkKind,
  type WorkRecord,
} from '../domain/records.js';
import type { WorkBodies } from '../domain/work.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Instant } from '../platform/time.js';
import { categoryExpiryOf } from './categories.js';
import type { Cipher } from './keys/cipher.js';
import type { OpenSpace } from './spaces.js';

type Keys = Pick<OpenSpace, 'records'>;
type Identity = Pick<LedgerRecord, 'kind' | 'id' | 'owner'>;

const cipherOf = ({ records }: Keys, record: Identity): Cipher => records.ownerOf(record).cipher;

export function sealBody(space: Keys, record: Identity, body: object): Sealed {
  return cipherOf(space, record).seal(`${record.kind}:${record.id}`, body);
}

function open(space: Keys, record: LedgerRecord): unknown {
  return cipherOf(space, record).open(`${record.kind}:${record.id}`, record.body);
}

export function sealMemory(space: Keys, record: Omit<MemoryRecord, 'body'>, body: MemoryBody): MemoryRecord {
  return { ...record, body: sealBody(space, record, body) };
}

export function openMemory(space: Keys, record: MemoryRecord): MemoryBody {
  return open(space, record) as MemoryBody;
}

/** The memory with this id, opened, unless it has been deleted or has expired. */
export async function openLiveMemory(space: Keys, id: string, now: Instant): Promise<OpenMemory | undefined> {
  const [record] = await space.records.get([id]);
  return record && isMemory(record) && isLive(record, now)
    ? { record, body: openMemory(space, record) }
    : undefined;
}

/** A fact's expiry is derived from its other fields, so it is recomputed on every seal. */
export function sealFact(space: Keys, fact: OpenFact): FactRecord {
  return { ...fact.record, ...expiryOf(fact), body: sealBody(space, fact.record, fact.body) };
}

export function openFact(space: Keys, record: FactRecord): OpenFact {
  return { record, body: open(space, record) as FactBody };
}

export function sealWork<Kind extends WorkKind>(
  space: Keys,
  record: Omit<WorkRecord<Kind>, 'body'>,
  body: WorkBodies[Kind],
): WorkRecord<Kind> {
  return { ...record, body: sealBody(space, record, body) };
}

export function openWork<Kind extends WorkKind>(space: Keys, record: WorkRecord<Kind>): WorkBodies[Kind] {
  return open(space, record) as WorkBodies[Kind];
}

export function stubOf(
  space: Keys & Pick<OpenSpace, 'policy'>,
  record: MemoryRecord,
  text: string,
): SourceStub {
  const { id, at, labels, explicitExpiry, expiresAt } = record;
  const digest = cipherOf(space, record).blind('text', text);
  return { id, at, labels, digest, expiresAt: explicitExpiry ? expiresAt : categoryExpiryOf(space, record) };
}

/** The stored state of these memories, without those that were forgotten or corrected since they were read. */
export async function unchangedAmong(
  space: Keys,
  read: readonly { record: { id: string }; body: MemoryBody }[],
  now: Instant,
): Promise<MemoryRecord[]> {
  const before = new Map(read.map(({ record, body }) => [record.id, body.corrections]));
  const live = (await space.records.get([...before.keys()]))
    .filter(isMemory)
    .filter((record) => isLive(record, now));
  const isSame = await mapWithPauses(
    live,
    (record) => openMemory(space, record).corrections === before.get(record.id),
  );
  return live.filter((_, i) => isSame[i]);
}

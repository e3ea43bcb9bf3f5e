import { expiryOf, type OpenFact } from '../domain/facts.js';
import type { FactBody, FactRecord, MemoryBody, MemoryRecord } from '../domain/records.js';
import type { Cipher } from './keys/cipher.js';

const bindingOf = ({ kind, id }: { kind: string; id: string }): string => `${kind}:${id}`;

export function sealMemory(
  cipher: Cipher,
  record: Omit<MemoryRecord, 'body'>,
  body: MemoryBody,
): MemoryRecord {
  return { ...record, body: cipher.seal(bindingOf(record), body) };
}

export function openMemory(cipher: Cipher, record: MemoryRecord): MemoryBody {
  return cipher.open(bindingOf(record), record.body) as MemoryBody;
}

/** A fact's expiry follows from the rest of it, so it is worked out anew each time that the fact is sealed. */
export function sealFact(cipher: Cipher, fact: OpenFact): FactRecord {
  return { ...fact.record, ...expiryOf(fact), body: cipher.seal(bindingOf(fact.record), fact.body) };
}

export function openFact(cipher: Cipher, record: FactRecord): OpenFact {
  return { record, body: cipher.open(bindingOf(record), record.body) as FactBody };
}

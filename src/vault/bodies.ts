import { expiryOf, type OpenFact } from '../domain/facts.js';
import { mapObject } from '../domain/json.js';
import {
  isFact,
  type FactBody,
  type FactRecord,
  type LedgerRecord,
  type MemoryBody,
  type MemoryRecord,
  type SourceStub,
} from '../domain/records.js';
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

export function stubOf(cipher: Cipher, record: MemoryRecord, text: string): SourceStub {
  const { id, at, labels, explicitExpiry, expiresAt } = record;
  const digest = cipher.blind('text', text);
  return { id, at, labels, digest, expiresAt: explicitExpiry ? expiresAt : null };
}

/** Every masked text in a record. */
export function textsOf(cipher: Cipher, record: LedgerRecord): string[] {
  if (isFact(record)) {
    const { subject, predicate, value, retraction } = openFact(cipher, record).body;
    return [subject, predicate, value, retraction?.reason ?? ''];
  }
  const { text, name, tags, metadata } = openMemory(cipher, record);
  const texts: string[] = [text, name ?? '', ...tags];
  const collect = (item: string | number): string => String(texts.push(String(item)));
  mapObject(metadata, { key: collect, value: collect });
  return texts;
}

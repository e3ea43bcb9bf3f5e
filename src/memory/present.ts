import { requireScope } from '../auth/permissions.js';
import type { Fact } from '../contract/facts.js';
import type { Memory } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import { statusOf, THE_USER } from '../domain/facts.js';
import { mapObject } from '../domain/json.js';
import type { FactRecord, LedgerRecord, MemoryRecord } from '../domain/records.js';
import { hasPassed, toIso, type Instant } from '../domain/time.js';
import { openFact, openMemory } from '../vault/bodies.js';
import { maskKnown } from '../vault/masking.js';
import type { OpenSpace } from '../vault/spaces.js';

/** How records are shown to one caller. */
export interface View extends Pick<OpenSpace, 'cipher' | 'values' | 'policy'> {
  reveal: boolean;
  now: Instant;
}

/** Whether to reveal. Asking without the scope is refused, whether or not there is anything to show. */
export function mayReveal(caller: Caller, asked: boolean | undefined): boolean {
  if (asked) requireScope(caller, 'pii:reveal');
  return asked ?? false;
}

export function presentMemory(view: View, record: MemoryRecord): Memory {
  const { text, role, name, sessionId, sourceId, agent, tags, metadata } = openMemory(view.cipher, record);
  const show = showing(view, record);
  return {
    id: record.id,
    kind: record.kind,
    text: show(text),
    role,
    name: name && show(name),
    sessionId,
    sourceId,
    at: toIso(record.at),
    createdAt: toIso(record.createdAt),
    expiresAt: toIso(record.expiresAt),
    retention: record.retention,
    agent,
    tags: tags.map(show),
    metadata: mapObject(metadata, {
      key: show,
      value: (value) => (show(String(value)) === String(value) ? value : show(String(value))),
    }),
  };
}

export function presentFact(view: View, record: FactRecord): Fact {
  const { subject, predicate, value, confidence, supersedes, authoritative, retraction, agent, sourceIds } =
    openFact(view.cipher, record).body;
  const show = showing(view, record);
  return {
    id: record.id,
    subject: subject === THE_USER ? subject : show(subject),
    predicate: show(predicate),
    value: show(value),
    status: statusOf(record, view.now),
    validFrom: toIso(record.edge.validFrom),
    validUntil: toIso(record.edge.validUntil),
    confirmedAt: toIso(record.at),
    expiresAt: toIso(record.expiresAt),
    confidence,
    supersedes,
    authoritative,
    retraction: retraction && { reason: show(retraction.reason), at: toIso(retraction.at) },
    agent,
    sources: record.sources
      .filter(({ expiresAt }) => !hasPassed(expiresAt, view.now))
      .map(({ id }) => ({ memoryId: id, sourceId: sourceIds[id] ?? null })),
  };
}

/** A record reveals only the values that it was stored with. */
function showing({ values, policy, reveal }: View, record: LedgerRecord): (text: string) => string {
  if (!reveal) return (text) => maskKnown(text, { values, policy });
  const own = new Set(record.valueIds);
  return (text) => values.restore(text, ({ id }) => own.has(id));
}

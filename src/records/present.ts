import { requireScope } from '../auth/permissions.js';
import type { Fact } from '../contract/facts.js';
import type { Memory } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import { statusOf, THE_USER } from '../domain/facts.js';
import {
  isFact,
  isMemory,
  type FactRecord,
  type LedgerRecord,
  type MemoryRecord,
} from '../domain/records.js';
import { rivalsOf } from '../facts/disputes.js';
import { mapObject, type JsonObject } from '../platform/json.js';
import { idsOf } from '../platform/lists.js';
import { mapWithPauses, pause } from '../platform/pause.js';
import { hasPassed, toIso, type Instant } from '../platform/time.js';
import { openFact, openMemory } from '../vault/bodies.js';
import { categoriesOf } from '../vault/categories.js';
import { entityKey } from '../vault/entity-keys.js';
import type { OpenSpace } from '../vault/spaces.js';
import { maskedNow, memoryTextNow } from '../vault/tokens/masked-now.js';
import { asStructure } from '../vault/tokens/structure.js';

/** How records are shown to one caller. */
export interface View extends OpenSpace {
  reveal: boolean;
  now: Instant;
}

/** Whether to reveal. Asking without the scope is refused, whether or not there is anything to show. */
export function mayReveal(caller: Caller, asked: boolean | undefined): boolean {
  if (asked) requireScope(caller, 'pii:reveal');
  return asked ?? false;
}

export function presentMemory(view: View, record: MemoryRecord): Memory {
  const { text, role, name, sessionId, sourceId, agent, tags, metadata, title, version, document, causes } =
    openMemory(view, record);
  const { status, sources, mergedInto } = record;
  const show = showing(view, record);
  return {
    id: record.id,
    kind: record.kind,
    text: view.reveal ? show(text) : memoryTextNow(view, record, text),
    role,
    name: name && show(name),
    sessionId: isAboutAnother(view, record) ? null : sessionId,
    sourceId: isAboutAnother(view, record) ? null : sourceId,
    at: toIso(record.at),
    createdAt: toIso(record.createdAt),
    expiresAt: toIso(record.expiresAt),
    retention: record.retention,
    agent,
    tags: tags.map(show),
    metadata: shownObject(metadata, show),
    ...special(view, record),
    ...whose(view, record),
    ...((status === 'proposed' || status === 'superseded') && { status }),
    ...(title !== undefined && { title: show(title) }),
    ...(version !== undefined && { version }),
    ...(document && { document: { version: document.version, checkedAt: toIso(document.checkedAt) } }),
    ...(causes && { causes }),
    ...(sources.length > 0 && { sources: sources.map(({ id }) => ({ memoryId: id })) }),
    ...(mergedInto !== null && { mergedInto }),
  };
}

export async function presentAll(
  view: View,
  records: readonly LedgerRecord[],
): Promise<{ memories: Memory[]; facts: Fact[] }> {
  return {
    memories: await presentMemories(view, records),
    facts: await presentFacts(view, records.filter(isFact)),
  };
}

export function presentMemories(view: View, records: readonly LedgerRecord[]): Promise<Memory[]> {
  return mapWithPauses(records.filter(isMemory), (record) => presentMemory(view, record));
}

export async function presentFacts(view: View, records: readonly FactRecord[]): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const record of records) {
    await pause();
    const rivals = await rivalsOf(view, record, view.now);
    facts.push({
      ...presentFact(view, record),
      ...(rivals.length > 0 && { status: 'disputed', disputedWith: idsOf(rivals) }),
    });
  }
  return facts;
}

/** By itself, which cannot show whether it is disputed. */
export function presentFact(view: View, record: FactRecord): Fact {
  const {
    subject,
    predicate,
    value,
    confidence,
    supersedes,
    authoritative,
    retraction,
    resolution,
    agent,
    sourceIds,
  } = openFact(view, record).body;
  const show = showing(view, record);
  return {
    id: record.id,
    subject: isOfTheUser(view, record, subject)
      ? THE_USER
      : (asStructure(view.policy, subject) ?? show(subject)),
    predicate: asStructure(view.policy, predicate) ?? show(predicate),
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
      .map(({ id }) => ({
        memoryId: id,
        sourceId: isAboutAnother(view, record) ? null : (sourceIds[id] ?? null),
      })),
    ...special(view, record),
    ...whose(view, record),
    ...(resolution && {
      resolution: {
        ...resolution,
        reason: resolution.reason && show(resolution.reason),
        at: toIso(resolution.at),
      },
    }),
  };
}

/** In format version 1, a speaker's name with the word "user" in it made a token of this subject. Its key stayed the same. */
function isOfTheUser(view: View, { edge }: FactRecord, subject: string): boolean {
  return subject.startsWith('[') && edge.subject === entityKey(view, THE_USER);
}

/** The caller's ids in such a record are not masked, and may name the user. Only a request that names them too sees those. */
export function isAboutAnother({ id, owner }: View, record: LedgerRecord): boolean {
  return record.owner !== id && record.owner !== owner.id;
}

function special(view: View, record: LedgerRecord): Pick<Memory, 'categories'> {
  const categories = categoriesOf(view, record);
  return categories.length > 0 ? { categories } : {};
}

export function whose(
  { id, team, owner }: View,
  record: LedgerRecord,
): Pick<Memory, 'team' | 'aboutUser' | 'private'> {
  if (team === null) return record.private ? { private: true } : {};
  return record.owner === id ? { team } : { team, aboutUser: record.owner === owner.id ? 'this' : 'other' };
}

/** A record reveals only the values that it was stored with. A team's record about a user has none. */
export function showing(view: View, record: LedgerRecord): (text: string) => string {
  if (!view.reveal || record.owner !== view.id) return (text) => maskedNow(view, record, text);
  const own = new Set(record.valueIds);
  return (text) => view.values.restore(text, ({ id }) => own.has(id));
}

export function shownObject(object: JsonObject, show: (text: string) => string): JsonObject {
  return mapObject(object, {
    key: show,
    value(value) {
      const shown = show(String(value));
      return shown === String(value) ? value : shown;
    },
  });
}

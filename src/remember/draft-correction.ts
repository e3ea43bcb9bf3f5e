import { randomUUID } from 'node:crypto';
import type { CorrectionRequest } from '../contract/compliance/corrections.js';
import type { Caller } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import { ruleFor, SPECIAL_CATEGORIES } from '../domain/categories.js';
import { LIMITS } from '../domain/limits.js';
import {
  isMemory,
  WRITTEN_KINDS,
  type LedgerRecord,
  type MemoryBody,
  type MemoryRecord,
  type Stored,
} from '../domain/records.js';
import { leaveProfileToFacts } from '../facts/restates.js';
import { hidingOf } from '../forget/deletion/cascade.js';
import { declaredFields } from '../masking/declared-values.js';
import { STANDING_KINDS } from '../models/heads.js';
import { invalidField } from '../platform/errors.js';
import { distinct, itemAt } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { textsBesideText } from '../records/kinds/memory.js';
import { maskForRecords } from '../records/storage-masking.js';
import type { Draft } from '../records/write.js';
import type { Services } from '../services.js';
import type { EncodedPassages } from '../understanding/apply-heads.js';
import { openMemory, sealMemory } from '../vault/bodies.js';
import { categoryLabel } from '../vault/categories.js';
import { standingLabel } from '../vault/labels.js';
import { vectorCount } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { valueIdsIn } from '../vault/tokens/masking.js';
import { draftFacts } from './draft-facts.js';
import { plainOf } from './repeats.js';
import { sealUnderstood } from './seal-memories.js';
import { understandMessages } from './understand-messages.js';

export interface CorrectionDraft extends Draft {
  /** The old text and the records that only it supported. Empty if the text is the same. */
  deleted: LedgerRecord[];
}

interface CorrectionCall {
  caller: Caller;
  request: CorrectionRequest;
  encoded: EncodedPassages;
}

/** Hides the old text with its cascade, and reads the new text as a write would, all for one commit. */
export async function draftCorrection(
  services: Services,
  found: OpenSpace,
  stored: Stored<MemoryRecord>,
  { caller, request, encoded }: CorrectionCall,
  now: Instant,
): Promise<CorrectionDraft> {
  if (!WRITTEN_KINDS.some((kind) => kind === stored.kind))
    throw invalidField(
      'id',
      `names a ${stored.kind}, which memveil made itself. Delete it, or correct its sources`,
    );
  const before = openMemory(found, stored);
  const field = { text: request.text, question: await questionBefore(found, stored, before, now) };
  const declared = await declaredFields(request.knownValues, found.policy);
  const masking = await maskForRecords(services, found, [...declared, field], undefined);
  const [space, { text }] = [{ ...found, values: masking.values }, masking.of(field)];
  if (plainOf(space, text) === plainOf(space, before.text)) return { put: [], shown: [stored], deleted: [] };

  const { deleted, changed, released } = await withoutOldText(services, space, stored, before, now);
  const readsFacts = space.team === null && !before.statesNoFacts && caller.layers.includes('facts');
  const corrections = (before.corrections ?? 0) + 1;
  const body: MemoryBody = {
    ...before,
    text,
    corrections,
    ...(!readsFacts && space.team === null && { statesNoFacts: true }),
  };
  const unchanged = valueIdsIn(textsBesideText(before), space.values).filter((id) =>
    stored.valueIds.includes(id),
  );
  const record = {
    ...stored,
    labels: withoutLabelsOfText(space, stored.labels),
    valueIds: distinct([...unchanged, ...masking.valueIds([text])]),
    vectorIds: Array.from({ length: stored.retention === 'transient' ? 0 : vectorCount(body) }, () =>
      randomUUID(),
    ),
    mergedInto: null,
  };

  const memories = [{ index: 0, record, body, question: field.question }];
  const understood = itemAt(
    await understandMessages(services, { space, memories }, { readsFacts, encoded }, now),
    0,
  );
  if (ruleFor(space.policy.categories, understood.categories).refused)
    throw invalidField(
      'text',
      "is in a special category that the tenant's policy does not store. Delete the memory instead",
    );
  const memory = sealUnderstood(space, understood, now);
  const facts = await draftFacts(services, space, [memory], { readsFacts }, now);
  const corrected = await leaveProfileToFacts(space, [memory.record], facts.put);
  const put = [...new Map([...changed, ...corrected, ...facts.put].map((next) => [next.id, next])).values()];
  return {
    masking,
    put,
    deleted,
    shown: [...corrected, ...facts.shown],
    released: released.filter((id) => !record.valueIds.includes(id)),
    also: {
      queue: facts.queue,
      // A worker may still be writing the old text's vectors.
      moveJobs: { from: stored.id, to: itemAt(deleted, 0).id },
      journal: {
        kind: 'correction',
        tenant: space.tenant,
        space: space.id,
        id: stored.id,
        corrections,
        at: now,
      },
    },
  };
}

/**
 * The old text moves to a deleted record with a new id. From there it is purged, or kept by a hold, like any other
 * deleted record. Later reads of `space` already see these changes.
 */
async function withoutOldText(
  { stores }: Services,
  space: OpenSpace,
  stored: MemoryRecord,
  body: MemoryBody,
  now: Instant,
): Promise<{ deleted: LedgerRecord[]; changed: LedgerRecord[]; released: string[] }> {
  const hiding = await hidingOf(stores.ledger, space, [stored.id], now);
  const old = sealMemory(space, { ...stored, id: randomUUID(), deletedAt: now, sourceKey: null }, body);
  const derived = hiding.changed
    .filter(({ id }) => id !== stored.id)
    .map((record) => ({
      ...record,
      sources: record.sources.map((stub) => (stub.id === stored.id ? { ...stub, id: old.id } : stub)),
    }));
  space.records.assume(derived);

  // The duplicates of the old text are no longer duplicates.
  const query = {
    kinds: WRITTEN_KINDS,
    labels: [],
    liveAt: now,
    mergedInto: stored.id,
    limit: LIMITS.pageSize,
  };
  const duplicates = stored.mergedInto === null ? await space.records.list(query) : [];
  return {
    deleted: [old, ...derived.filter(({ deletedAt }) => deletedAt !== null)],
    changed: [old, ...derived, ...duplicates.map((record) => ({ ...record, mergedInto: null }))],
    released: hiding.released,
  };
}

/** What the other side said just before the memory, which a short text may answer. */
async function questionBefore(
  space: OpenSpace,
  { session, seq }: Stored<MemoryRecord>,
  { role }: MemoryBody,
  now: Instant,
): Promise<string | undefined> {
  if (session === null || space.team !== null) return undefined;
  const query = {
    kinds: ['message' as const],
    labels: [],
    liveAt: now,
    session,
    newestFirst: true,
    cursor: seq,
    limit: 1,
  };
  const [turn] = (await space.records.list(query))
    .filter(isMemory)
    .map((record) => openMemory(space, record));
  return turn?.role === role ? undefined : turn?.text;
}

/** The special categories and the standing labels were read from the old text. */
function withoutLabelsOfText({ cipher, owner }: OpenSpace, labels: readonly Blind[]): Blind[] {
  const read = [
    ...SPECIAL_CATEGORIES.map((category) => categoryLabel(owner.cipher, category)),
    ...STANDING_KINDS.map((kind) => standingLabel(cipher, kind)),
  ];
  return labels.filter((label) => !read.includes(label));
}

import { randomUUID } from 'node:crypto';
import type { RememberRequest } from '../contract/memories.js';
import type { Field } from '../detect/inspection.js';
import type { Blind } from '../domain/brands.js';
import { categoriesOfPredicate, ruleFor } from '../domain/categories.js';
import type { MemoryBody, MemoryRecord } from '../domain/records.js';
import { claimsInContext, type Claimed } from '../facts/claims/claims-in-context.js';
import { statesFacts } from '../facts/extract.js';
import { fieldsOf, isEmpty, type ReadMessage } from '../masking/messages.js';
import type { MemoryParts } from '../memory-parts.js';
import { distinct, itemAt } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { fromIso, SECOND, type Instant } from '../platform/time.js';
import { metadataFields } from '../records/metadata.js';
import { newRecord } from '../records/new-record.js';
import { maskForRecords, type StorageMasking } from '../records/storage-masking.js';
import { applyHeads, labelsWith, type EncodedPassages } from '../understanding/apply-heads.js';
import { passagesToRead, readCategories } from '../understanding/read-categories.js';
import { inferRetention } from '../understanding/retention-class.js';
import { sealMemory } from '../vault/bodies.js';
import { categoryLabel } from '../vault/categories.js';
import { agentLabel, labelsOf, seriesKey, sourceKeyOf } from '../vault/labels.js';
import { joinParts, vectorCount } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';

export interface DraftMemory extends Claimed {
  /** Which of the request's messages it is. */
  index: number;
  record: MemoryRecord;
  body: MemoryBody;
}

interface Call {
  request: RememberRequest;
  messages: readonly ReadMessage[];
  declared: readonly Field[];
  session: Blind | null;
  agent: string;
  proposed: boolean;
  readsFacts: boolean;
  now: Instant;
  encoded: EncodedPassages;
}

/** Masks, reads and seals a request's messages. `refused` are the indexes of those that the policy does not let it store. */
export async function draftMemories(
  parts: MemoryParts,
  space: OpenSpace,
  { request, messages, declared, session, agent, proposed, readsFacts, now, encoded }: Call,
): Promise<{ masking: StorageMasking; memories: DraftMemory[]; refused: number[] }> {
  const { cipher } = space;
  const isReference = (request.title ?? request.document) !== undefined;
  const { kind = isReference ? 'note' : 'message', sessionId = null, ttlSeconds, causes } = request;
  const titleField = request.title === undefined ? undefined : { text: request.title };
  const tagFields = (request.tags ?? []).map((text) => ({ text, key: '', patternsOnly: true }));
  const metadataToMask = metadataFields(request.metadata ?? {});
  const fields = [...declared, ...messages.flatMap(fieldsOf), ...tagFields, ...metadataToMask.fields];
  const masking = await maskForRecords(
    parts,
    space,
    titleField ? [...fields, titleField] : fields,
    request.userId,
  );

  const tags = tagFields.map((field) => masking.of(field).text);
  const metadata = metadataToMask.masked(masking);
  const title = titleField && masking.of(titleField).text;
  const series = titleField && seriesKey(space, titleField.text);
  const labels = labelsOf(
    { cipher, values: masking.values },
    { session, agent, kind, series, tags, metadata },
  );
  const sharedTexts = [...tags, title ?? '', JSON.stringify(metadata)];
  const document = request.document && {
    version: request.document.version,
    checkedAt: fromIso(request.document.checkedAt) ?? now,
  };
  const shared = {
    sessionId,
    agent,
    tags,
    metadata,
    title,
    series,
    document,
    causes,
    version: kind === 'procedure' ? 1 : undefined,
  };
  const apartFor = request.private || proposed ? agentLabel(cipher, agent) : null;
  const requestedExpiry = ttlSeconds === undefined ? fromIso(request.expiresAt) : now + ttlSeconds * SECOND;

  const filled = [...messages.entries()].filter(([, read]) => !isEmpty(read));
  const unsealed = await mapWithPauses(filled, ([index, read]) => {
    const { role, at, sourceId = null } = read.message;
    const text = joinParts(read.parts.map((part) => ({ text: masking.of(part).text, tool: part.tool })));
    const name = read.name ? masking.of(read.name).text : null;
    const retention = request.retention ?? (isReference ? 'decision' : inferRetention(kind, text));
    const isBarred = !readsFacts && space.team === null;
    const body: MemoryBody = {
      text,
      role,
      name,
      sourceId,
      ...shared,
      ...(isBarred && { statesNoFacts: true }),
    };
    const record: Omit<MemoryRecord, 'body'> = {
      ...newRecord(space, { kind, agent, session, now }),
      status: proposed ? 'proposed' : 'active',
      retention,
      at: fromIso(at) ?? now,
      expiresAt: requestedExpiry ?? now + space.policy.lifetimes[retention],
      explicitExpiry: requestedExpiry !== undefined,
      private: request.private ?? false,
      labels,
      // What has a title is known again by that, and its next version may keep its source id.
      sourceKey:
        sourceId === null || title !== undefined ? null : sourceKeyOf(space, session, sourceId, apartFor),
      valueIds: masking.valueIds([text, name ?? '', ...sharedTexts]),
      vectorIds: Array.from({ length: retention === 'transient' ? 0 : vectorCount(body) }, () =>
        randomUUID(),
      ),
    };
    return { index, record, body, question: read.parts[0]?.question };
  });

  const revealed = await readCategories(
    parts,
    space.policy,
    await mapWithPauses(unsealed, passagesToRead),
    encoded,
  );
  const stating = readsFacts ? unsealed.filter(statesFacts) : [];
  const claimed = await claimsInContext(parts, { ...space, values: masking.values }, stating, now);
  const claimsOf = new Map(stating.map(({ index }, i) => [index, claimed[i]]));
  // A team's findings are nobody's words about themself.
  const readings = space.team === null ? await applyHeads(parts, unsealed, encoded) : [];

  const refused: number[] = [];
  const memories = await mapWithPauses(unsealed, ({ index, record, body: unread }, i): DraftMemory[] => {
    const read = { claims: [], previous: undefined, ...claimsOf.get(index) };
    const categories = distinct([
      ...itemAt(revealed, i),
      ...read.claims
        .filter(({ confidence = 1 }) => confidence >= space.policy.minConfidence)
        .flatMap(({ predicate }) => categoriesOfPredicate(predicate)),
    ]);
    const rule = ruleFor(space.policy.categories, categories);
    if (rule.refused) {
      refused.push(index);
      return [];
    }
    const body = { ...unread, reading: readings[i] };
    const own = [
      ...labelsWith(cipher, labels, body.reading),
      ...categories.map((category) => categoryLabel(space.owner.cipher, category)),
    ];
    const expiresAt = now + rule.lifetime;
    const shortened = expiresAt <= (record.expiresAt ?? 0) && { expiresAt, explicitExpiry: true };
    return [
      { index, record: sealMemory(space, { ...record, ...shortened, labels: own }, body), body, ...read },
    ];
  });
  return { masking, memories: memories.flat(), refused };
}

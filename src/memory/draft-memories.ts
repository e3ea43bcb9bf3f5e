import { randomUUID } from 'node:crypto';
import type { RememberRequest } from '../contract/memories.js';
import type { Blind } from '../domain/brands.js';
import type { MemoryBody, MemoryRecord } from '../domain/records.js';
import { fromIso, SECOND, type Instant } from '../domain/time.js';
import { sealMemory } from '../vault/bodies.js';
import type { Field } from '../vault/detect/inspection.js';
import { agentLabel, labelsOf } from '../vault/labels.js';
import { joinParts, passageCount } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { fieldsOf, isEmpty, type ReadMessage } from './messages.js';
import { metadataFields } from './metadata.js';
import type { MemoryParts } from './parts.js';
import { inferRetention } from './retention-class.js';
import { maskForStorage, type StorageMasking } from './storage-masking.js';

export interface DraftMemory {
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
  now: Instant;
}

/** Masks and seals a request's messages. */
export async function draftMemories(
  parts: MemoryParts,
  space: OpenSpace,
  { request, messages, declared, session, agent, now }: Call,
): Promise<{ masking: StorageMasking; memories: DraftMemory[] }> {
  const { cipher } = space;
  const { kind = 'message', sessionId = null, ttlSeconds } = request;
  const tagFields = (request.tags ?? []).map((text) => ({ text, key: '', patternsOnly: true }));
  const metadataToMask = metadataFields(request.metadata ?? {});
  const masking = await maskForStorage(parts, space, [
    ...declared,
    ...messages.flatMap(fieldsOf),
    ...tagFields,
    ...metadataToMask.fields,
  ]);

  const tags = tagFields.map((field) => masking.of(field).text);
  const metadata = metadataToMask.masked(masking);
  const labels = labelsOf({ cipher, values: masking.values }, { session, agent, kind, tags, metadata });
  const sharedTexts = [...tags, JSON.stringify(metadata)];
  const requestedExpiry = ttlSeconds === undefined ? fromIso(request.expiresAt) : now + ttlSeconds * SECOND;

  const memories = messages.flatMap((read, index): DraftMemory[] => {
    if (isEmpty(read)) return [];
    const { role, at, sourceId = null } = read.message;
    const text = joinParts(read.parts.map((part) => ({ text: masking.of(part).text, tool: part.tool })));
    const name = read.name ? masking.of(read.name).text : null;
    const retention = request.retention ?? inferRetention(kind, text);
    const body: MemoryBody = { text, role, name, sessionId, sourceId, agent, tags, metadata };
    const record: Omit<MemoryRecord, 'body'> = {
      id: randomUUID(),
      owner: space.id,
      kind,
      status: 'active',
      retention,
      at: fromIso(at) ?? now,
      createdAt: now,
      expiresAt: requestedExpiry ?? now + space.policy.lifetimes[retention],
      explicitExpiry: requestedExpiry !== undefined,
      deletedAt: null,
      private: false,
      session,
      agent: agentLabel(cipher, agent),
      labels,
      sourceKey: sourceId === null ? null : sourceKeyOf(space, session, sourceId),
      valueIds: masking.valueIds([text, name ?? '', ...sharedTexts]),
      vectorIds: Array.from({ length: retention === 'transient' ? 0 : passageCount(text) }, () =>
        randomUUID(),
      ),
      sources: [],
      edge: null,
    };
    return [{ index, record: sealMemory(cipher, record, body), body }];
  });
  return { masking, memories };
}

export function sourceKeyOf({ cipher }: OpenSpace, session: Blind | null, sourceId: string): Blind {
  return cipher.blind('source', session, sourceId);
}

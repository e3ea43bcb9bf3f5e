import { randomUUID } from 'node:crypto';
import type { MemoryBody, MemoryRecord } from '../domain/records.js';
import { fieldsOf } from '../masking/messages.js';
import { attachSessionQuestions } from '../masking/questions.js';
import { mapWithPauses } from '../platform/pause.js';
import { fromIso, SECOND, type Instant } from '../platform/time.js';
import { metadataFields } from '../records/metadata.js';
import { newRecord } from '../records/new-record.js';
import { maskForRecords, type StorageMasking } from '../records/storage-masking.js';
import type { Services } from '../services.js';
import type { Window } from '../sessions/window.js';
import { inferRetention } from '../understanding/retention-class.js';
import { agentLabel, labelsOf, seriesKey, sourceKeyOf } from '../vault/labels.js';
import { joinParts, vectorCount } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { RememberCall } from './read-request.js';

/** A message that is masked and has its record, but is not sealed yet. */
export interface MaskedMemory {
  /** The message's position in the request. */
  index: number;
  record: Omit<MemoryRecord, 'body'>;
  body: MemoryBody;
  /** What the other side said last, which the message may answer. */
  question: string | undefined;
}

export interface MaskedMessages {
  /** The space, including the values learnt from these messages. */
  space: OpenSpace;
  masking: StorageMasking;
  /** The session as it stood before these messages. */
  window: Window | null;
  memories: MaskedMemory[];
}

/** Masks all of a request's texts together, and makes a record of each message. */
export async function maskMessages(
  services: Services,
  space: OpenSpace,
  { request, messages, declared, session, agent, proposed, readsFacts }: RememberCall,
  now: Instant,
): Promise<MaskedMessages> {
  const window = await attachSessionQuestions(services, { space, session, agent }, messages);
  const { cipher } = space;
  const isReference = (request.title ?? request.document) !== undefined;
  const { kind = isReference ? 'note' : 'message', sessionId = null, ttlSeconds, causes } = request;
  const titleField = request.title === undefined ? undefined : { text: request.title };
  const tagFields = (request.tags ?? []).map((text) => ({ text, key: '', patternsOnly: true }));
  const metadataToMask = metadataFields(request.metadata ?? {});
  const fields = [...declared, ...messages.flatMap(fieldsOf), ...tagFields, ...metadataToMask.fields];
  const masking = await maskForRecords(
    services,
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
  const privateTo = request.private || proposed ? agentLabel(cipher, agent) : null;
  const requestedExpiry = ttlSeconds === undefined ? fromIso(request.expiresAt) : now + ttlSeconds * SECOND;

  const memories = await mapWithPauses(messages, (read) => {
    const { index, role, at, sourceId = null } = read;
    const text = joinParts(read.parts.map((part) => ({ text: masking.of(part).text, tool: part.tool })));
    const name = read.name ? masking.of(read.name).text : null;
    const retention = request.retention ?? (isReference ? 'decision' : inferRetention(kind, text));
    const statesNoFacts = !readsFacts && space.team === null;
    const body: MemoryBody = {
      text,
      role,
      name,
      sourceId,
      ...shared,
      ...(statesNoFacts && { statesNoFacts }),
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
      // A memory with a title is identified by the title, so its next version may reuse the source id.
      sourceKey:
        sourceId === null || title !== undefined ? null : sourceKeyOf(space, session, sourceId, privateTo),
      valueIds: masking.valueIds([text, name ?? '', ...sharedTexts]),
      vectorIds: Array.from({ length: retention === 'transient' ? 0 : vectorCount(body) }, () =>
        randomUUID(),
      ),
    };
    return { index, record, body, question: read.parts[0]?.question };
  });

  return { space: { ...space, values: masking.values }, masking, window, memories };
}

import { randomUUID } from 'node:crypto';
import { idempotencyOf } from '../auth/idempotency.js';
import { userFor } from '../auth/permissions.js';
import type { RememberReply, RememberRequest } from '../contract/memories.js';
import type { Skipped } from '../contract/messages.js';
import type { Caller } from '../domain/access.js';
import { invalidField } from '../domain/errors.js';
import { isFact, isMemory } from '../domain/records.js';
import { fromIso } from '../domain/time.js';
import type { Job } from '../stores/ledger/port.js';
import { declaredFields } from './declared.js';
import { draftMemories } from './draft-memories.js';
import { Extraction, statesFacts } from './facts/extract.js';
import { Timelines } from './facts/timelines.js';
import { degradation } from './mask.js';
import { isEmpty, mediaIn, messagesOf, readMessage, type ReadMessage } from './messages.js';
import type { MemoryParts } from './parts.js';
import { presentFact, presentMemory } from './present.js';
import { attachQuestions } from './questions.js';
import { checkRepeatsWithin, settleRepeats } from './repeats.js';
import { write } from './write.js';

/** Mask, read the facts, seal, commit, index. */
export async function remember(
  parts: MemoryParts,
  caller: Caller,
  request: RememberRequest,
  idempotencyKey?: string,
): Promise<RememberReply> {
  const user = await userFor(parts.tenants, caller, request.userId);
  const session = await parts.tenants.session(user, request.sessionId);
  const messages = messagesOf(request).map(readMessage);
  checkRepeatsWithin(messages);
  const declared = await declaredFields(request.knownValues, parts.policies(user.tenant));
  if ((fromIso(request.expiresAt) ?? Infinity) <= parts.clock())
    throw invalidField('expiresAt', 'must be in the future');

  const { view, shown, pending } = await write(parts, caller, {
    user,
    session,
    action: 'memory.write',
    idempotency: await idempotencyOf(parts, caller, idempotencyKey, { operation: 'remember', body: request }),
    async draft(space, now) {
      await attachQuestions(parts, { space, session, agent: caller.agent }, messages);
      const { masking, memories } = await draftMemories(parts, space, {
        request,
        messages,
        declared,
        session,
        agent: caller.agent,
        now,
      });
      const held = masking.valueIds(declared.map((field) => masking.of(field).text));
      const learnt = { ...space, values: masking.values };
      const { put, shown: stored } = await settleRepeats(parts.stores.ledger, learnt, memories, now);

      const fresh = memories.filter(({ record }) => put.includes(record));
      const timelines = new Timelines(parts.stores.ledger, learnt, now);
      const extraction = new Extraction(timelines, learnt, now);
      await extraction.readAll(fresh);
      const facts = [...extraction.ids].flatMap((id) => timelines.changed.get(id) ?? []);
      const forLlm = parts.llm
        ? fresh.filter((said) => statesFacts(said) && said.record.retention !== 'transient')
        : [];
      const queue = forLlm.map(({ record }): Job => ({
        id: randomUUID(),
        space: space.id,
        record: record.id,
        index: 'llm',
      }));
      return {
        masking,
        held,
        queue,
        put: [...put, ...timelines.changed.values()],
        shown: [...stored, ...facts],
      };
    },
  });

  return {
    memories: shown.filter(isMemory).map((record) => presentMemory(view, record)),
    facts: shown.filter(isFact).map((record) => presentFact(view, record)),
    pending,
    skipped: skippedIn(messages),
    ...degradation(parts),
  };
}

function skippedIn(messages: readonly ReadMessage[]): Skipped {
  const media = mediaIn(messages.map(({ message }) => message));
  const empty = messages.flatMap((message, index) =>
    isEmpty(message) && !media.some((item) => item.message === index)
      ? [{ message: index, type: 'empty' }]
      : [],
  );
  return [...media, ...empty].toSorted((a, b) => a.message - b.message);
}

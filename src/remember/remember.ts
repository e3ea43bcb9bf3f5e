import { randomUUID } from 'node:crypto';
import { idempotencyOf } from '../auth/idempotency.js';
import { onlyProposes, placeFor, requireLayer } from '../auth/permissions.js';
import { episodesAmong } from '../consolidation/episodes.js';
import type { RememberReply, RememberRequest } from '../contract/memories.js';
import type { Skipped } from '../contract/messages.js';
import type { Caller, Place } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { isFact, isMemory, isVisible, soleReaderOf, WITH_EARLIER_VERSIONS } from '../domain/records.js';
import { Extraction, statesFacts } from '../facts/extract.js';
import { leftToFacts } from '../facts/restates.js';
import { Timelines } from '../facts/timelines.js';
import { declaredFields } from '../masking/declared-values.js';
import { degradation } from '../masking/mask.js';
import { isEmpty, mediaIn, messagesOf, readMessage, type ReadMessage } from '../masking/messages.js';
import { attachQuestions } from '../masking/questions.js';
import type { MemoryParts } from '../memory-parts.js';
import { invalidField } from '../platform/errors.js';
import { idsOf } from '../platform/lists.js';
import { fromIso, type Instant } from '../platform/time.js';
import { presentAll } from '../records/present.js';
import { sessionIn } from '../records/read.js';
import { rememberedFor } from '../records/write-only.js';
import { write, type Draft } from '../records/write.js';
import { advanceSession } from '../sessions/advance.js';
import { readWindow } from '../sessions/window.js';
import type { Job } from '../stores/ledger/port.js';
import { reusing, type EncodedPassages } from '../understanding/apply-heads.js';
import { readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { draftMemories, type DraftMemory } from './draft-memories.js';
import { checkRepeatsWithin, settleRepeats } from './repeats.js';
import { settleVersions } from './versions.js';

/** Mask, read the facts, seal, commit, index. */
export async function remember(
  parts: MemoryParts,
  caller: Caller,
  request: RememberRequest,
  idempotencyKey?: string,
): Promise<RememberReply> {
  requireLayer(caller, 'messages');
  const place = await placeFor(parts.tenants, caller, request, 'propose');
  const session = await sessionIn(parts, place, request.sessionId);
  const { agent } = caller;
  const messages = messagesOf(request).map(readMessage);
  checkRepeatsWithin(messages);
  const declared = await declaredFields(request.knownValues, parts.policies(caller.tenant));
  if ((fromIso(request.expiresAt) ?? Infinity) <= parts.clock())
    throw invalidField('expiresAt', 'must be in the future');

  await checkCauses(parts, caller, place, request.causes);

  // A team's findings are nobody's words about themself.
  const readsFacts = !place.team && caller.layers.includes('facts');
  const encoded: EncodedPassages = new Map();
  const { view, shown, draft, pending } = await write(reusing(parts, encoded), caller, {
    place,
    session,
    action: 'memory.write',
    idempotency: await idempotencyOf(parts, caller, idempotencyKey, { operation: 'remember', body: request }),
    async draft(space, now) {
      const window =
        session === null || place.team ? null : await readWindow(parts, { space, session, agent });
      attachQuestions(window, messages);
      const call = {
        request,
        messages,
        declared,
        session,
        agent,
        proposed: onlyProposes(caller, place),
        readsFacts,
        now,
        encoded,
      };
      const { masking, memories, refused } = await draftMemories(parts, space, call);
      const learnt = { ...space, values: masking.values };
      const settle = request.title !== undefined && memories.length > 0 ? settleVersions : settleRepeats;
      const stored = await settle(learnt, memories, now);

      const isPut = new Set(idsOf(stored.put));
      const fresh = memories.filter(({ record }) => isPut.has(record.id));
      const stating = readsFacts ? fresh.filter(statesFacts) : [];
      const read = withinLimit(stating);
      const facts = await factsFrom(parts, learnt, read, now);
      const changesOthers = masking.added.length > 0 || settle === settleVersions;
      return {
        turn: window && { window, added: fresh, changesOthers },
        skipped: [
          ...refused.map((message) => ({ message, type: 'special_category' })),
          ...stating.slice(read.length).map(({ index }) => ({ message: index, type: 'facts' })),
        ],
        made: idsOf(fresh.map(({ record }) => record)),
        masking,
        held: masking.valueIds(declared.map((field) => masking.of(field).text)),
        put: [...(await leftToFacts(learnt, stored.put, facts.put)), ...facts.put],
        shown: [...stored.shown, ...facts.shown],
        also:
          fresh.length === 0
            ? undefined
            : {
                queue: facts.queue,
                episodes: episodesAmong(space.policy, fresh, now),
                sessionEndedAt: window?.endedAt ? null : undefined,
              },
      };
    },
  });

  const reply = await presentAll(view, shown);
  if (draft?.turn) await advanceSession(parts, view, draft.turn, reply.memories);
  const skipped = skippedIn(messages, draft?.skipped ?? []);
  return { ...rememberedFor(caller, reply, draft?.made ?? []), pending, skipped, ...degradation(parts) };
}

async function checkCauses(
  parts: MemoryParts,
  caller: Caller,
  place: Place,
  causes: readonly string[] = [],
): Promise<void> {
  if (causes.length === 0) return;
  const space = await parts.spaces.at(place);
  const found = (await space?.records.get(causes)) ?? [];
  const known = found.filter(
    (record) =>
      space &&
      (isMemory(record) || isFact(record)) &&
      isVisible(record, readerOf(space, caller, parts.clock()), WITH_EARLIER_VERSIONS),
  );
  const unknown = causes.findIndex((id) => !idsOf(known).includes(id));
  if (unknown >= 0) throw invalidField(`causes[${unknown}]`, 'names no memory or fact of this user or team');
}

/** The first messages, as many as together claim no more than one call may. */
function withinLimit(messages: readonly DraftMemory[]): readonly DraftMemory[] {
  let claims = 0;
  return messages.filter((message) => (claims += message.claims.length) <= LIMITS.factsRead);
}

/** The facts that new messages state, and the jobs by which the LLM reads them again. */
async function factsFrom(
  { llm }: MemoryParts,
  space: OpenSpace,
  messages: readonly DraftMemory[],
  now: Instant,
): Promise<Pick<Draft, 'put' | 'shown'> & { queue: Job[] }> {
  const first = messages[0]?.record;
  const timelines = new Timelines(space, now, first ? soleReaderOf(first) : null);
  const extraction = new Extraction(timelines, space, now);
  await extraction.placeAll(messages);
  const forLlm = llm ? messages.filter(({ record }) => record.retention !== 'transient') : [];
  return {
    put: [...timelines.changed.values()],
    shown: [...extraction.ids].flatMap((id) => timelines.changed.get(id) ?? []),
    queue: forLlm.map(({ record }) => ({
      id: randomUUID(),
      space: space.id,
      record: record.id,
      index: 'llm',
    })),
  };
}

function skippedIn(messages: readonly ReadMessage[], others: Skipped): Skipped {
  const media = mediaIn(messages.map(({ message }) => message));
  const empty = messages.flatMap((message, index) =>
    isEmpty(message) && !media.some((item) => item.message === index)
      ? [{ message: index, type: 'empty' }]
      : [],
  );
  return [...media, ...empty, ...others].toSorted((a, b) => a.message - b.message);
}

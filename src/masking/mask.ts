import { isAboutUser, placeFor } from '../auth/permissions.js';
import type { DetectReply, DetectRequest, MaskReply, MaskRequest } from '../contract/masking.js';
import { isSkipped } from '../detect/detector.js';
import { KnownValues } from '../detect/known-values/known-values.js';
import type { Caller, Place } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import { CLOSED_TO_WRITES, MemveilError } from '../platform/errors.js';
import { distinct, itemAt } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { sessionIn } from '../records/read.js';
import { maskForStorage, sentBy } from '../records/storage-masking.js';
import type { Services } from '../services.js';
import { EVEN_RESTRICTED } from '../vault/space-records.js';
import { detect, maskAndLearn, type Masking } from '../vault/tokens/masking.js';
import { declaredFields } from './declared-values.js';
import { fieldsOf, mediaIn, messagesOf, readMessage, type ReadMessage } from './messages.js';
import { attachQuestions, attachSessionQuestions } from './questions.js';
import { rewriteMessage } from './rewrite-message.js';

/** Masks a prompt, and keeps its values so that the reply can be restored. */
export async function mask(services: Services, caller: Caller, request: MaskRequest): Promise<MaskReply> {
  const messages = messagesOf(request).map(readMessage);
  const masking = await maskAndKeepValues(services, caller, request, messages);
  if (!request.messages)
    return { ...masking.of(itemAt(messages.flatMap(fieldsOf), 0)), ...degradedMasking(services) };
  const spans = await mapWithPauses(messages, (read, message) =>
    fieldsOf(read).flatMap((part) => {
      const path = part.path.join('.');
      return masking.of(part).spans.map((span) => ({ ...span, message, path }));
    }),
  );
  return {
    messages: await mapWithPauses(messages, (message) => rewriteMessage(message, masking)),
    spans: spans.flat(),
    skipped: mediaIn(request.messages),
    ...degradedMasking(services),
  };
}

/** Detects personal data. Stores nothing, and uses no user's vault. */
export async function detectIn(
  services: Services,
  { tenant }: Caller,
  { texts }: DetectRequest,
): Promise<DetectReply> {
  const policy = await services.allowLists.policyOf(tenant);
  const found = await detect(texts, { policy, tagger: services.tagger });
  return { results: found.map((spans) => ({ spans })), ...degradedMasking(services) };
}

/** Tells the caller when the tagger was skipped, so that masking never weakens silently. */
export function degradedMasking({ tagger }: Services): Pick<MaskReply, 'degraded'> {
  return isSkipped(tagger) ? { degraded: ['tagger'] } : {};
}

async function maskAndKeepValues(
  services: Services,
  caller: Caller,
  request: MaskRequest,
  messages: readonly ReadMessage[],
): Promise<Masking> {
  // With a user, the team only lends its existing tokens. With no user, the team's vault learns values, so a
  // right to read is not enough.
  const named = await placeFor(
    services.tenants,
    caller,
    request,
    isAboutUser(caller, request.userId) ? 'read' : 'propose',
  );
  const place: Place = named.user ? { team: null, user: named.user, userId: named.userId } : named;
  const beside = named.user && named.team ? (await services.spaces.find(named.team))?.values : undefined;
  const session = await sessionIn(services, place, request.sessionId);
  const policy = await services.allowLists.policyOf(caller.tenant);
  const fields = [...(await declaredFields(request.knownValues, policy)), ...messages.flatMap(fieldsOf)];
  try {
    return await services.spaces.write(place, session, async (space) => {
      await attachSessionQuestions(services, { space, session, agent: caller.agent }, messages);
      const masking = await maskForStorage(services, space, fields, beside);
      const used = await mapWithPauses(fields, (field) => masking.valueIds([masking.of(field).text]));
      const kept = distinct(used.flat());
      const now = services.clock();
      const audit = [eventOf(caller, 'mask', space.id, kept, now)];
      const sent = sentBy(caller, space, { masking, session, now });
      return {
        change: { ...(await masking.change({ kept, linked: [] })), session, sent, audit },
        result: masking,
      };
    });
  } catch (error) {
    if (!(error instanceof MemveilError && CLOSED_TO_WRITES.has(error.code))) throw error;
    // The user or the session is closed to writes. A prompt must never go out unmasked, so it is masked and
    // nothing is stored.
    attachQuestions(null, messages);
    const values = (await services.spaces.at(place, EVEN_RESTRICTED))?.values ?? new KnownValues();
    return maskAndLearn(fields, { values, beside, policy, tagger: services.tagger }, { unstored: true });
  }
}

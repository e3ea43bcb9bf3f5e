import { isAboutUser, placeFor } from '../auth/permissions.js';
import { cellsOf, placeInValue } from '../chat/json-cells.js';
import { readMessage } from '../chat/read-message.js';
import { textsOf, withTexts, type MessageText, type MessageTexts } from '../chat/texts.js';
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
import { detect, maskAndLearn, type Masked, type Masking, type TokenSpan } from '../vault/tokens/masking.js';
import { declaredFields } from './declared-values.js';
import { earlierFindings } from './earlier-findings.js';
import { messagesOf, orRefused } from './messages.js';
import { promptFields, type PromptFields } from './prompt-fields.js';
import { attachQuestions, attachSessionQuestions } from './questions.js';

/** Masks a prompt, and keeps its values so that the reply can be restored. */
export async function mask(services: Services, caller: Caller, request: MaskRequest): Promise<MaskReply> {
  const messages = await mapWithPauses(messagesOf(request), (message) =>
    orRefused(() => readMessage(message)),
  );
  const all = await mapWithPauses(messages, (message) => orRefused(() => textsOf(message)));
  const maskedOf = await maskTexts(services, caller, request, all);
  const masked = await mapWithPauses(messages, (message, i) =>
    withTexts(message, itemAt(all, i), (text) => maskedOf(text).text),
  );
  if (!request.messages) {
    const spans = itemAt(all, 0).texts.flatMap((text) => maskedOf(text).spans);
    return { text: itemAt(masked, 0).content as string, spans, ...degradedMasking(services) };
  }

  const spans = await mapWithPauses(all, ({ texts }, message) =>
    texts.flatMap((text) => placed(text, maskedOf(text).spans).map((span) => ({ ...span, message }))),
  );
  return {
    messages: masked,
    spans: spans.flat(),
    skipped: all.flatMap(({ media }, message) => media.map((type) => ({ message, type }))),
    ...degradedMasking(services),
  };
}

/** Gives each span the path of its string. A tool's data that came as an object was masked as JSON text. */
function placed({ part, text, isJson }: MessageText, spans: readonly TokenSpan[]): MaskReply['spans'] {
  const cells =
    isJson && spans.length > 0 && !part.file && typeof part.value !== 'string' ? cellsOf(text) : undefined;
  return spans.map((span) => {
    const { path = [], isKey = part.isKey, ...range } = cells ? placeInValue(text, cells, span) : {};
    return { ...span, ...range, path: [...part.path, ...path].join('.'), ...(isKey && { inKey: true }) };
  });
}

/** Masks the texts of one prompt together, and returns the result for each. */
export async function maskTexts(
  services: Services,
  caller: Caller,
  request: Omit<MaskRequest, 'text' | 'messages'>,
  messages: readonly MessageTexts[],
): Promise<(text: MessageText) => Masked> {
  const [type] = messages.flatMap(({ media }) => media);
  if (type !== undefined && services.policies(caller.tenant).refusesMedia)
    throw new MemveilError(
      'media_refused',
      `A part of the type "${type}" cannot be masked, and this tenant refuses such parts.`,
      { field: 'messages' },
    );
  const prompt = await promptFields(messages);
  const masking = await maskAndKeepValues(services, caller, request, prompt);
  return (text) => masking.of(prompt.fieldOf(text));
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
  request: Omit<MaskRequest, 'text' | 'messages'>,
  prompt: PromptFields,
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
  const fields = [...(await declaredFields(request.knownValues, policy)), ...prompt.fields];
  try {
    return await services.spaces.write(place, session, async (space) => {
      await attachSessionQuestions(services, { space, session, agent: caller.agent }, prompt.spoken);
      const earlier = earlierFindings(space, request.team);
      const masking = await maskForStorage(services, space, fields, { beside, earlier });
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
    attachQuestions(null, prompt.spoken);
    const values = (await services.spaces.at(place, EVEN_RESTRICTED))?.values ?? new KnownValues();
    return maskAndLearn(fields, { values, beside, policy, tagger: services.tagger }, { unstored: true });
  }
}

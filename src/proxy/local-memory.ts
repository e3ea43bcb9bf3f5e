/** A user's memory for a proxied call. */
import { createHash } from 'node:crypto';
import { mayRead } from '../auth/permissions.js';
import { roleOf } from '../chat/read-message.js';
import type { MessageTexts } from '../chat/texts.js';
import type { ChatMemory, StoredMessage } from '../chat/turn.js';
import type { KnownValues } from '../contract/messages.js';
import { RecallRequest } from '../contract/recall.js';
import { hasScope } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { degradedMasking, maskTexts } from '../masking/mask.js';
import { unmask } from '../masking/unmask.js';
import { CLOSED_TO_WRITES, codeOf, invalidField } from '../platform/errors.js';
import { distinct } from '../platform/lists.js';
import { errorFields } from '../platform/log.js';
import { DAY } from '../platform/time.js';
import { remember } from '../remember/remember.js';
import { recall } from '../router/recall.js';
import type { Services } from '../services.js';
import type { Body } from './format.js';
import type { ProxyCall } from './read-call.js';

/** What the client is told in the reply's headers. */
export interface Notices {
  /** The types of the media that went to the provider unmasked. */
  media: string[];
  degraded: string[];
}

/** A shorter id, or one of letters alone, could be any word or number of the text. */
const TELLING_ID = /^(?=.*[^\p{L}])(?!\d{1,5}$).{4,}$/su;

export function localMemory(services: Services, call: ProxyCall, notices: Notices): ChatMemory {
  const { caller, where } = call;
  const { userId, sessionId } = where;
  const history = historyOf(services, call);
  return {
    async mask(messages) {
      const knownValues = await idsAmong(services, call, messages);
      const maskedOf = await maskTexts(services, caller, { ...where, knownValues }, messages);
      notices.media = distinct(messages.flatMap(({ media }) => media));
      notices.degraded.push(...(degradedMasking(services).degraded ?? []));
      return (text) => maskedOf(text).spans;
    },

    unmask: async (text) =>
      hasScope(caller, 'pii:restore')
        ? (await unmask(services, caller, { ...where, text, format: 'json' })).text
        : text,

    async recall(query, hasTranscript) {
      if (!call.recalls || !mayRead(caller)) return '';
      const isContinued = hasTranscript || continues(call.request).length > 0;
      const request = RecallRequest.parse({
        ...where,
        query,
        sessionId: isContinued ? undefined : sessionId,
      });
      const { context, degraded } = await recall(services, caller, request);
      notices.degraded.push(...degraded);
      return context;
    },

    async store(said) {
      if (!call.stores) return;
      try {
        const cipher = await services.tenants.cipher(caller.tenant);
        let previous: string = call.user.lookup + history;
        const messages = said.map((message: StoredMessage) => {
          previous = cipher.blind('proxy', previous, message.role, message.content);
          return { ...message, sourceId: `proxy:${previous}` };
        });
        await remember(services, caller, { userId, sessionId, messages });
      } catch (error) {
        if (CLOSED_TO_WRITES.has(codeOf(error) ?? '')) return;
        notices.degraded.push('storing');
        services.log.error(
          { ...errorFields(error), traceId: caller.traceId },
          'the proxy did not store an exchange',
        );
      }
    },
  };
}

/** The fields by which a request goes on from a conversation that the provider keeps. */
function continues({ previous_response_id, conversation }: Body): unknown[] {
  return [previous_response_id, conversation].filter(Boolean);
}

/**
 * Identifies where in a conversation the new messages stand, so that a repeated request stores nothing twice. Two
 * conversations may open with the same words, so without a session an opening counts as a repeat only on the same day.
 */
function historyOf({ clock }: Services, { transcript, request, where }: ProxyCall): string {
  const answered = transcript.slice(
    0,
    withoutPrefill(transcript).findLastIndex((message) => roleOf(message) === 'assistant') + 1,
  );
  const history = [...continues(request), ...answered];
  const day = history.length === 0 && where.sessionId === undefined ? Math.floor(clock() / DAY) : null;
  return createHash('sha256')
    .update(JSON.stringify([day, history]))
    .digest('hex');
}

/** A last message of the assistant's is the beginning of the answer that is asked for. */
export function withoutPrefill(transcript: readonly Body[]): readonly Body[] {
  return transcript.at(-1)?.['role'] === 'assistant' ? transcript.slice(0, -1) : transcript;
}

/** The user's id is masked too, where the prompt spells it out. */
async function idsAmong(
  { tenants }: Services,
  { where, user }: ProxyCall,
  messages: readonly MessageTexts[],
): Promise<KnownValues> {
  const text = messages.flatMap(({ texts }) => texts.map((one) => one.text)).join('\n');
  if (text.length > LIMITS.bodyBytes)
    throw invalidField('body', `may hold at most ${LIMITS.bodyBytes} characters of text`);
  const { userId } = where;
  const ids = userId === undefined ? await tenants.idsIn(text, user) : text.includes(userId) ? [userId] : [];
  // Detection gives an e-mail address its own type.
  return ids
    .filter((id) => TELLING_ID.test(id))
    .map((value) => (value.includes('@') ? value : { type: 'ID', value }));
}

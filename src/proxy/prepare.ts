/** Makes the request that goes to the provider. */
import { readMessage, readSettings, type ReadMessage } from '../chat/read-message.js';
import { ChatTurn, saidIn } from '../chat/turn.js';
import { orRefused, refuseUnreadable } from '../masking/messages.js';
import { stringifyExact } from '../chat/exact-json.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Services } from '../services.js';
import type { Cipher } from '../vault/keys/cipher.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Body, Exchange } from './format.js';
import { localMemory, TELLING_ID, withoutPrefill, type Notices } from './local-memory.js';
import type { ProxyCall } from './read-call.js';
import { exceptOwnThinking, hasThinking, noteThinking } from './thinking.js';

export interface Prepared {
  /** The request's JSON text. */
  body: string;
  exchange: Exchange;
  notices: Notices;
}

/** Mask every field, recall, and add the context after the user's last words. If any step fails, nothing is sent. */
export async function prepare(services: Services, call: ProxyCall): Promise<Prepared> {
  const { format, caller, user } = call;
  const notices: Notices = { media: [], degraded: [] };
  const turn = new ChatTurn(
    localMemory(services, call, notices),
    services.policies(caller.tenant).actions.keys(),
  );
  const findSpace = (): Promise<OpenSpace | null> => services.spaces.find(user);

  const { [format.transcript]: given, prompt_cache_key: cacheKey, ...rest } = call.request;
  const settings = format.system ? { ...rest, [format.system]: undefined } : rest;
  const [maskedSettings, maskedSystem, ...transcript] = await turn
    .mask<Body>([
      orRefused(() => readSettings(settings)),
      orRefused(() => readMessage({ content: format.system && rest[format.system] }, 'system')),
      ...(await readTranscript(services, call.transcript, findSpace)),
    ])
    .catch(refuseUnreadable);

  const context = await turn.recall(withoutPrefill(transcript));
  const last = context === '' ? -1 : transcript.findLastIndex((message) => saidIn(message) !== undefined);
  const messages = transcript.map((message, i) =>
    i === last ? { ...message, content: format.withContext(message['content'], context) } : message,
  );

  const cipher = await services.tenants.cipher(caller.tenant);
  const request = {
    ...maskedSettings,
    ...(format.system && { [format.system]: maskedSystem?.['content'] }),
    [format.transcript]: Array.isArray(given) ? messages : messages[0]?.['content'],
    // Clients often use the user's id as this key. A keyed hash keeps the cache as warm.
    prompt_cache_key: typeof cacheKey === 'string' ? cipher.blind('prompt cache', cacheKey) : undefined,
  };
  return {
    body: withoutUserId(
      stringifyExact(format.finishRequest?.(request, call.request) ?? request),
      call,
      cipher,
    ),
    notices,
    exchange: {
      turn,
      replyFormat: format.wantsJson(call.request) ? 'json' : 'auto',
      noteThinking: async (text) => noteThinking(services, await findSpace(), text),
    },
  };
}

/** A field for an id is not masked, so one that holds the user's id gets a keyed hash. */
function withoutUserId(json: string, { where: { userId = '' } }: ProxyCall, cipher: Cipher): string {
  return TELLING_ID.test(userId)
    ? json.replaceAll(`:${JSON.stringify(userId)}`, `:"${cipher.blind('proxy user', userId)}"`)
    : json;
}

async function readTranscript(
  services: Services,
  transcript: readonly Body[],
  findSpace: () => Promise<OpenSpace | null>,
): Promise<ReadMessage<Body>[]> {
  const messages = await mapWithPauses(transcript, (message) => orRefused(() => readMessage(message)));
  const space = messages.some(hasThinking) ? await findSpace() : null;
  return space ? Promise.all(messages.map((read) => exceptOwnThinking(services, space, read))) : messages;
}

/** Makes the request that goes to the provider. */
import { readMessage, readSettings, type ReadMessage } from '../chat/read-message.js';
import { ChatTurn, saidIn } from '../chat/turn.js';
import { refuseUnreadableFile } from '../masking/mask.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Services } from '../services.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Body, Exchange } from './format.js';
import { localMemory, withoutPrefill, type Notices } from './local-memory.js';
import type { ProxyCall } from './read-call.js';
import { exceptOwnThinking, hasThinking, noteThinking } from './thinking.js';

export interface Prepared {
  request: Body;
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
      readSettings(settings),
      readMessage({ content: format.system && rest[format.system] }, 'system'),
      ...(await readTranscript(services, call.transcript, findSpace)),
    ])
    .catch(refuseUnreadableFile);

  const context = await turn.recall(withoutPrefill(transcript));
  const last = context === '' ? -1 : transcript.findLastIndex((message) => saidIn(message) !== undefined);
  const messages = transcript.map((message, i) =>
    i === last ? { ...message, content: format.withContext(message['content'], context) } : message,
  );

  const request = {
    ...maskedSettings,
    ...(format.system && { [format.system]: maskedSystem?.['content'] }),
    [format.transcript]: Array.isArray(given) ? messages : messages[0]?.['content'],
    // Clients often use the user's id as this key. A keyed hash keeps the cache as warm.
    prompt_cache_key:
      typeof cacheKey === 'string'
        ? (await services.tenants.cipher(caller.tenant)).blind('prompt cache', cacheKey)
        : undefined,
  };
  return {
    request: format.finishRequest?.(request, call.request) ?? request,
    notices,
    exchange: {
      turn,
      replyFormat: format.wantsJson(call.request) ? 'json' : 'auto',
      noteThinking: async (text) => noteThinking(services, await findSpace(), text),
    },
  };
}

async function readTranscript(
  services: Services,
  transcript: readonly Body[],
  findSpace: () => Promise<OpenSpace | null>,
): Promise<ReadMessage<Body>[]> {
  const messages = await mapWithPauses(transcript, (message) => readMessage(message));
  const space = messages.some(hasThinking) ? await findSpace() : null;
  return space ? Promise.all(messages.map((read) => exceptOwnThinking(services, space, read))) : messages;
}

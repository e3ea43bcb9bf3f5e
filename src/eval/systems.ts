import { systemCaller } from '../auth/permissions.js';
import { RememberRequest, type Memory, type RememberReply } from '../contract/memories.js';
import { RecallRequest, type RecallReply } from '../contract/recall.js';
import { DEFAULT_TENANT } from '../domain/access.js';
import { unmask } from '../masking/unmask.js';
import { remember } from '../remember/remember.js';
import { recall } from '../router/recall.js';
import type { Services } from '../services.js';

export interface Request {
  userId: string;
  query: string;
  sessionId?: string | undefined;
  topK?: number | undefined;
  maxTokens?: number | undefined;
  now?: string | undefined;
  reveal?: boolean | undefined;
}

export interface Retrieved extends Pick<RecallReply, 'facts' | 'context' | 'degraded'> {
  memories: Memory[];
  /** The ids of the records in the context. The default is every listed record. */
  used?: string[];
  route?: Pick<RecallReply['route'], 'intent'>;
}

/** One way of finding what a question needs. */
export type System = (request: Request) => Promise<Retrieved>;

/** Where dialogues are stored: this process, or a server. */
export interface Store {
  remember(request: object): Promise<RememberReply>;
  unmask(userId: string, text: string): Promise<string>;
}

export const caller = systemCaller('cli', DEFAULT_TENANT);

export function storeIn(services: Services): Store {
  return {
    remember: (request) => remember(services, caller, RememberRequest.parse(request)),
    unmask: async (userId, text) => (await unmask(services, caller, { userId, text })).text,
  };
}

export function routerSystem(services: Services, intent: RecallRequest['intent']): System {
  return (request) => recall(services, caller, RecallRequest.parse({ ...request, intent }));
}

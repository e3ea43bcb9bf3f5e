import {
  DetectReply,
  DetectRequest,
  MaskReply,
  MaskRequest,
  UnmaskReply,
  UnmaskRequest,
} from '../../contract/masking.js';
import { UnlearnRequest, Unlearnt } from '../../contract/unlearning.js';
import { detectIn, mask } from '../../masking/mask.js';
import { unlearn } from '../../masking/unlearn.js';
import { unmask } from '../../masking/unmask.js';
import type { Services } from '../../services.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function maskingRoutes(api: Api, services: Services): void {
  route(api, 'POST /mask', 'memory:write', {
    summary: 'Replace the personal data in a prompt with tokens',
    body: MaskRequest,
    reply: [200, MaskReply],
    handle: ({ caller, body }) => mask(services, caller, body),
  });

  route(api, 'POST /unmask', 'pii:restore', {
    summary: "Replace the tokens in a model's reply with their values",
    body: UnmaskRequest,
    reply: [200, UnmaskReply],
    handle: ({ caller, body }) => unmask(services, caller, body),
  });

  route(api, 'POST /unlearn', 'pii:reveal', {
    summary: 'Stop masking a value that is not personal',
    body: UnlearnRequest,
    reply: [200, Unlearnt],
    handle: ({ caller, body }) => unlearn(services, caller, body),
  });

  route(api, 'POST /detect', 'memory:read', {
    summary: 'Find personal data in texts, storing nothing',
    body: DetectRequest,
    reply: [200, DetectReply],
    handle: ({ caller, body }) => detectIn(services, caller, body),
  });
}

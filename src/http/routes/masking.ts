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

export function maskingRoutes(api: Api, services: Services): void {
  api.post('/mask', {
    config: { scope: 'memory:write' },
    schema: { summary: 'Mask a prompt', body: MaskRequest, response: { 200: MaskReply } },
    handler: (request) => mask(services, request.caller, request.body),
  });

  api.post('/unmask', {
    config: { scope: 'pii:reveal' },
    schema: {
      summary: "Restore the values in a model's reply",
      body: UnmaskRequest,
      response: { 200: UnmaskReply },
    },
    handler: (request) => unmask(services, request.caller, request.body),
  });

  api.post('/unlearn', {
    config: { scope: 'pii:reveal' },
    schema: {
      summary: 'Say that a masked value is not personal',
      body: UnlearnRequest,
      response: { 200: Unlearnt },
    },
    handler: (request) => unlearn(services, request.caller, request.body),
  });

  api.post('/detect', {
    config: { scope: 'memory:read' },
    schema: {
      summary: 'Find personal data in texts, storing nothing',
      body: DetectRequest,
      response: { 200: DetectReply },
    },
    handler: (request) => detectIn(services, request.caller, request.body),
  });
}

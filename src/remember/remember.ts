import { idempotencyOf } from '../auth/idempotency.js';
import type { RememberReply, RememberRequest } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import { write } from '../records/write.js';
import type { Services } from '../services.js';
import { reusingVectors } from '../understanding/apply-heads.js';
import { changesToCommit, replyTo } from './commit.js';
import { draftFacts } from './draft-facts.js';
import { maskMessages } from './mask-messages.js';
import { readRequest } from './read-request.js';
import { sealMemories } from './seal-memories.js';
import { understandMessages } from './understand-messages.js';

/** Mask, understand, seal, commit to the ledger, and index. `write` does the last two. */
export async function remember(
  services: Services,
  caller: Caller,
  request: RememberRequest,
  idempotencyKey?: string,
): Promise<RememberReply> {
  const call = await readRequest(services, caller, request);
  // Understanding a message makes its vectors, so indexing need not call the model again.
  const written = await write(reusingVectors(services, call.encoded), caller, {
    place: call.place,
    session: call.session,
    action: 'memory.write',
    idempotency: await idempotencyOf(services, caller, idempotencyKey, {
      operation: 'remember',
      body: request,
    }),
    async draft(space, now) {
      const masked = await maskMessages(services, space, call, now);
      const understood = await understandMessages(services, masked, call, now);
      const memories = await sealMemories(masked.space, understood, call, now);
      const facts = await draftFacts(services, masked.space, memories.fresh, call, now);
      return changesToCommit(call, masked, memories, facts, now);
    },
  });
  return replyTo(services, caller, call, written);
}

/** Builds the commit and the reply of a request to remember. */
import { episodesAmong } from '../consolidation/episodes.js';
import type { RememberReply } from '../contract/memories.js';
import type { Skipped } from '../contract/messages.js';
import type { Caller } from '../domain/access.js';
import { leaveProfileToFacts } from '../facts/restates.js';
import { degradedMasking } from '../masking/mask.js';
import { idsOf } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { presentMemoriesAndFacts } from '../records/kinds.js';
import { rememberedFor } from '../records/write-only.js';
import type { Draft, Written } from '../records/write.js';
import type { Services } from '../services.js';
import { advanceSession, type SessionUpdate } from '../sessions/advance.js';
import type { DraftFacts } from './draft-facts.js';
import type { MaskedMessages } from './mask-messages.js';
import type { RememberCall } from './read-request.js';
import type { SealedMemories } from './seal-memories.js';

export interface RememberDraft extends Draft {
  /** How the cached window of the session changes. */
  session: SessionUpdate | null;
  skipped: Skipped;
  /** The ids of the new memories. */
  made: string[];
}

export async function changesToCommit(
  { declared }: RememberCall,
  { space, masking, window }: MaskedMessages,
  memories: SealedMemories,
  facts: DraftFacts,
  now: Instant,
): Promise<RememberDraft> {
  const { fresh } = memories;
  // A newly learnt value may occur in earlier messages, and a new version replaces an earlier version.
  const changesOthers = masking.added.length > 0 || memories.isVersion;
  const also = {
    queue: facts.queue,
    episodes: episodesAmong(space.policy, fresh, now),
    sessionEndedAt: window?.endedAt ? null : undefined,
  };
  return {
    masking,
    kept: masking.valueIds(declared.map((field) => masking.of(field).text)),
    put: [...(await leaveProfileToFacts(space, memories.put, facts.put)), ...facts.put],
    shown: [...memories.shown, ...facts.shown],
    also: fresh.length > 0 ? also : undefined,
    session: window && { window, added: fresh, changesOthers },
    skipped: [...memories.skipped, ...facts.skipped],
    made: idsOf(fresh.map(({ record }) => record)),
  };
}

/** Also updates the session's cached window with the new memories. */
export async function replyTo(
  services: Services,
  caller: Caller,
  { skipped }: RememberCall,
  { view, shown, draft, pending }: Written<RememberDraft>,
): Promise<RememberReply> {
  const stored = await presentMemoriesAndFacts(view, shown);
  if (draft?.session) await advanceSession(services, view, draft.session, stored.memories);
  return {
    ...rememberedFor(caller, stored, draft?.made ?? []),
    pending,
    skipped: [...skipped, ...(draft?.skipped ?? [])].toSorted((a, b) => a.message - b.message),
    ...degradedMasking(services),
  };
}

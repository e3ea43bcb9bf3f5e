import { systemCaller } from '../auth/permissions.js';
import type { Memory } from '../contract/memories.js';
import { MEMVEIL } from '../domain/access.js';
import { eventOf } from '../domain/audit.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import type { OpenMemory } from '../domain/records.js';
import { idsOf } from '../platform/lists.js';
import { errorFields } from '../platform/log.js';
import type { View } from '../records/view.js';
import type { Services } from '../services.js';
import { maySummarise, updatedDigest } from './digest.js';
import { cacheWindow, WINDOW_SIZE, type Window } from './window.js';

/** What one write added to a session. */
export interface SessionUpdate {
  /** The window before the write. */
  window: Window;
  added: readonly OpenMemory[];
  /** The write learnt a value or replaced a version, so earlier messages may now read differently. */
  changesOthers: boolean;
}

/**
 * Runs after a write, and never rejects. Updates the digest if a message that it does not cover has left the
 * window. Otherwise updates the cached window.
 */
export async function advanceSession(
  services: Services,
  view: View,
  { window, added, changesOthers }: SessionUpdate,
  shown: readonly Memory[],
): Promise<void> {
  if (added.length === 0) return;
  const byId = new Map(shown.map((memory) => [memory.id, memory]));
  const all = [...window.messages, ...added.flatMap(({ record }) => byId.get(record.id) ?? [])];
  const unsummarised = [
    ...window.unsummarised,
    ...idsOf(added.map(({ record }) => record).filter(maySummarise)),
  ];

  if (all.slice(0, -WINDOW_SIZE).some(({ id }) => unsummarised.includes(id)))
    await saveDigest(services, view.id, window.session);
  else if (!changesOthers && !window.cacheFailed) {
    const contents = {
      messages: all.slice(-WINDOW_SIZE),
      summary: window.summary,
      unsummarised,
      endedAt: null,
    };
    await cacheWindow(services, { ...window, space: view }, contents);
  }
}

/** Never rejects. */
export async function saveDigest(services: Services, id: SpaceId, session: Blind): Promise<void> {
  try {
    await services.spaces.change(id, async (space) => {
      const now = services.clock();
      const put = await updatedDigest(space, session, now);
      const audit = [eventOf(systemCaller(MEMVEIL, space.tenant), 'session.summarise', id, idsOf(put), now)];
      return { change: put.length > 0 ? { put, audit } : null, result: null };
    });
  } catch (error) {
    services.log.warn(
      { ...errorFields(error), space: id },
      "a session's digest could not be updated, and a later write will try again",
    );
  }
}

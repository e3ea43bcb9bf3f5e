import { eventOf } from '../audit/events.js';
import { systemCaller } from '../auth/permissions.js';
import type { Memory } from '../contract/memories.js';
import { MEMVEIL } from '../domain/access.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import type { Said } from '../facts/extract.js';
import type { MemoryParts } from '../memory-parts.js';
import { idsOf } from '../platform/lists.js';
import { errorFields } from '../platform/log.js';
import type { View } from '../records/present.js';
import { maySummarise, rolledDigest } from './digest.js';
import { keepWindow, WINDOW, type Window } from './window.js';

/** What one write added to a session. */
export interface Turn {
  /** As it was before. */
  window: Window;
  added: readonly Said[];
  /** The write may have changed how earlier messages read, by a value that it learnt or a version that it replaced. */
  changesOthers: boolean;
}

/** After a write: rolls the summary if a message has left the window unconsidered, and else moves the cached window on. Never rejects. */
export async function advanceSession(
  parts: MemoryParts,
  view: View,
  { window, added, changesOthers }: Turn,
  shown: readonly Memory[],
): Promise<void> {
  if (added.length === 0) return;
  const byId = new Map(shown.map((memory) => [memory.id, memory]));
  const all = [...window.messages, ...added.flatMap(({ record }) => byId.get(record.id) ?? [])];
  const unsummarised = [
    ...window.unsummarised,
    ...idsOf(added.map(({ record }) => record).filter(maySummarise)),
  ];

  if (all.slice(0, -WINDOW).some(({ id }) => unsummarised.includes(id)))
    await roll(parts, view.id, window.session);
  else if (!changesOthers && !window.cacheFailed) {
    const contents = { messages: all.slice(-WINDOW), summary: window.summary, unsummarised, endedAt: null };
    await keepWindow(parts, { ...window, space: view }, contents);
  }
}

async function roll(parts: MemoryParts, id: SpaceId, session: Blind): Promise<void> {
  try {
    await parts.spaces.change(id, async (space) => {
      const now = parts.clock();
      const put = await rolledDigest(space, session, now);
      const audit = [eventOf(systemCaller(MEMVEIL, space.tenant), 'session.summarise', id, idsOf(put), now)];
      return { change: put.length > 0 ? { put, audit } : null, result: null };
    });
  } catch (error) {
    parts.log.warn(
      { ...errorFields(error), space: id },
      "a session's summary is behind, and a later write will roll it",
    );
  }
}

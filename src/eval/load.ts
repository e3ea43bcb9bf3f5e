import { LIMITS } from '../domain/limits.js';
import { SetupError } from '../platform/errors.js';
import { chunks } from '../platform/lists.js';
import type { Dialogue, Turn } from './data-set.js';
import type { Store } from './systems.js';

/** The user and the turn that a stored memory came from. */
export interface Origin {
  userId: string;
  sourceId: string | null;
}

/** Dialogues that have been stored. */
export interface Loaded {
  dialogues: readonly Dialogue[];
  store: Store;
  /** By the memory's id. */
  origins: Map<string, Origin>;
}

export async function load(store: Store, dialogues: readonly Dialogue[]): Promise<Loaded> {
  const loaded = { dialogues, store, origins: new Map<string, Origin>() };
  for (const { userId, turns } of dialogues) await storeTurns(loaded, userId, turns);
  return loaded;
}

export async function storeTurns(
  { store, origins }: Loaded,
  userId: string,
  turns: readonly Turn[],
): Promise<void> {
  for (const batch of sessionRuns(turns).flatMap((run) => chunks(run, LIMITS.messages))) {
    const messages = batch.map(({ sessionId: _sessionId, ...message }) => message);
    const { memories, pending } = await store.remember({ userId, sessionId: batch[0]?.sessionId, messages });
    if (pending.length > 0)
      throw new SetupError(
        `The ${pending.join(' and ')} index did not take a write, so the figures would mislead.`,
      );
    for (const { id, sourceId } of memories) origins.set(id, { userId, sourceId });
  }
}

/** Keeps the turns in their order, also where sessions interleave. */
function sessionRuns(turns: readonly Turn[]): Turn[][] {
  const runs: Turn[][] = [];
  for (const turn of turns) {
    const last = runs.at(-1);
    if (last?.[0]?.sessionId === turn.sessionId) last.push(turn);
    else runs.push([turn]);
  }
  return runs;
}

/** These are stored in the ledger, so that restoring a backup also restores the values that belong to it. */
import type { Instant } from '../../platform/time.js';
import type { Ledger } from './port.js';

const [REPLAYED_TO, RESTORED_AT, SWEPT_AT] = ['journal-replayed-to', 'restored-at', 'swept-at'];

/** The last journal entry that the ledger is known to reflect. */
export async function replayedTo({ state }: Ledger): Promise<number> {
  return Number((await state.get(REPLAYED_TO)) ?? 0);
}

export function markReplayed({ state }: Ledger, seq: number): Promise<void> {
  return state.set(REPLAYED_TO, String(seq));
}

export function restoredAt(ledger: Ledger): Promise<Instant | null> {
  return timeOf(ledger, RESTORED_AT);
}

export function sweptAt(ledger: Ledger): Promise<Instant | null> {
  return timeOf(ledger, SWEPT_AT);
}

export function markSwept({ state }: Ledger, at: Instant): Promise<void> {
  return state.set(SWEPT_AT, String(at));
}

async function timeOf({ state }: Ledger, name: string): Promise<Instant | null> {
  const at = await state.get(name);
  return at === null ? null : Number(at);
}

/** Records a restore, and resets the replay position so that the whole journal is replayed. */
export async function markRestored(ledger: Ledger, at: Instant): Promise<void> {
  await markReplayed(ledger, 0);
  await ledger.state.set(RESTORED_AT, String(at));
}

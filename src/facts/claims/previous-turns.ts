import { isMemory, type MemoryBody, type MemoryRecord } from '../../domain/records.js';
import { LONGEST } from '../../models/fact-spans.js';
import { HOUR, type Instant } from '../../platform/time.js';
import { openMemory } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';

export interface Turn {
  /** It has a `seq` if it is stored already, as when its text is corrected. */
  record: Omit<MemoryRecord, 'body'> & { seq?: number };
  body: MemoryBody;
}

/** How many earlier messages are searched for the speaker's last turn. */
export const LOOK_BACK = 6;
/** After this long, "sorry, I meant…" is not about the turn before. */
const LONGEST_PAUSE = 6 * HOUR;

/** The speaker's last turn before a message, if the message may depend on it. */
export function turnBefore(message: Turn, earlier: readonly Turn[]): Turn | undefined {
  const { record, body } = message;
  if (!mayDependOnEarlier(message)) return undefined;
  return earlier.findLast(
    (turn) =>
      turn.record.kind === 'message' &&
      turn.body.role === 'user' &&
      turn.body.name === body.name &&
      turn.record.session === record.session &&
      turn.record.agent === record.agent &&
      turn.record.private === record.private &&
      turn.record.at <= record.at &&
      record.at - turn.record.at <= LONGEST_PAUSE,
  );
}

/** For each new message, the speaker's previous turn, from the same call or from the ledger. */
export async function turnsBefore(
  space: OpenSpace,
  messages: readonly Turn[],
  now: Instant,
): Promise<(Turn | undefined)[]> {
  const first = messages.slice(0, LOOK_BACK).find(mayDependOnEarlier)?.record;
  const stored = first
    ? await space.records.list({
        kinds: ['message'],
        liveAt: now,
        labels: [],
        session: first.session ?? undefined,
        newestFirst: true,
        cursor: first.seq,
        limit: LOOK_BACK,
      })
    : [];
  const opened = stored.filter(isMemory).map((record) => ({ record, body: openMemory(space, record) }));
  const turns = [...opened.toReversed(), ...messages];
  return messages.map((message, i) =>
    turnBefore(message, turns.slice(Math.max(0, opened.length + i - LOOK_BACK), opened.length + i)),
  );
}

export function mayDependOnEarlier({ record, body }: Turn): boolean {
  return record.kind === 'message' && body.text.length <= LONGEST.leaning;
}

import type { Blind } from '../domain/brands.js';
import { isMemory, isVisible, type Role } from '../domain/records.js';
import { openMemory } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';
import { readerOf } from './labels.js';
import type { ReadMessage } from './messages.js';
import type { MemoryParts } from './parts.js';

interface Turn {
  role: Role;
  text: string;
}

interface Where {
  space: OpenSpace;
  session: Blind | null;
  agent: string;
}

/** People answer in two or three short messages, so a question stands for that many. */
const ANSWERS = 3;

/** Gives each message the question that it may answer: what the other side said last, in this call or in the session. */
export async function attachQuestions(
  parts: MemoryParts,
  where: Where | null,
  messages: readonly ReadMessage[],
): Promise<void> {
  const turns = where ? await lastTurns(parts, where) : [];
  for (const { message, parts: pieces } of messages) {
    const { role } = message;
    if (role === 'tool' || role === 'function') continue;
    const spoken = pieces.filter(({ tool }) => tool === undefined);
    // Two people in one chat both have the role "user".
    const asker =
      turns.slice(-ANSWERS).findLast((turn) => turn.role !== role) ??
      (message.name ? turns.at(-1) : undefined);
    for (const piece of spoken) piece.question = asker?.text;
    if (spoken.length > 0) turns.push({ role, text: spoken.map(({ text }) => text).join('\n') });
  }
}

async function lastTurns({ stores, clock }: MemoryParts, { space, session, agent }: Where): Promise<Turn[]> {
  if (session === null) return [];
  const reader = readerOf(space, agent, clock());
  const records = await stores.ledger.records.list(space.id, {
    of: 'memories',
    labels: [],
    session,
    liveAt: reader.now,
    newestFirst: true,
    limit: ANSWERS,
  });
  return records
    .filter(isMemory)
    .filter((record) => isVisible(record, reader))
    .map((record) => openMemory(space.cipher, record))
    .filter(({ role }) => role !== 'tool' && role !== 'function')
    .toReversed();
}

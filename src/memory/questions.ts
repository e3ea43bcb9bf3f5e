import type { Role } from '../domain/records.js';
import { openMemory } from '../vault/bodies.js';

import type { ReadMessage } from './messages.js';
import type { MemoryParts } from './parts.js';
import { lastInSession, type InSession } from './session-window.js';

interface Turn {
  role: Role;
  text: string;
}

/** People answer in two or three short messages, so a question stands for that many. */
const ANSWERS = 3;

/** Gives each message the question that it may answer: what the other side said last, in this call or in the session. */
export async function attachQuestions(
  parts: MemoryParts,
  where: InSession | null,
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

async function lastTurns(parts: MemoryParts, where: InSession): Promise<Turn[]> {
  const bodies = (await lastInSession(parts, where, ANSWERS))
    .filter(({ kind }) => kind !== 'summary')
    .map((record) => openMemory(where.space.cipher, record));
  return bodies.filter(({ role }) => role !== 'tool' && role !== 'function');
}

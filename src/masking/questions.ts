import type { Role } from '../domain/records.js';
import type { Window } from '../sessions/window.js';
import type { ReadMessage } from './messages.js';

interface SpokenText {
  role: Role;
  text: string;
}

/** People may answer in two or three short messages, so a question applies to this many. */
const ANSWERS = 3;

/** Gives each message the question that it may answer: what the other side said last, in this call or in the session. */
export function attachQuestions(window: Window | null, messages: readonly ReadMessage[]): void {
  const turns: SpokenText[] = (window?.messages ?? [])
    .slice(-ANSWERS)
    .filter(({ kind, role }) => kind !== 'summary' && role !== 'tool' && role !== 'function');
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

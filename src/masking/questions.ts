import type { Blind } from '../domain/brands.js';
import type { Role } from '../domain/roles.js';
import type { Services } from '../services.js';
import { readWindow, type Window } from '../sessions/window.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Utterance } from './messages.js';

export type Spoken = Pick<Utterance, 'role' | 'parts' | 'name'>;

interface SpokenText {
  role: Role;
  text: string;
}

/** People may answer in two or three short messages, so a question applies to this many. */
const ANSWERS = 3;

/** Attaches the questions, using the session's window, and returns that window. A team's space has no windows. */
export async function attachSessionQuestions(
  services: Services,
  { space, session, agent }: { space: OpenSpace; session: Blind | null; agent: string },
  messages: readonly Spoken[],
): Promise<Window | null> {
  const window =
    session === null || space.team !== null ? null : await readWindow(services, { space, session, agent });
  attachQuestions(window, messages);
  return window;
}

/** Gives each message the question that it may answer: what the other side said last, in this call or in the session. */
export function attachQuestions(window: Window | null, messages: readonly Spoken[]): void {
  const turns: SpokenText[] = (window?.messages ?? [])
    .slice(-ANSWERS)
    .filter(({ kind, role }) => kind !== 'summary' && role !== 'tool' && role !== 'function');
  for (const { role, name, parts: pieces } of messages) {
    if (role === 'tool' || role === 'function') continue;
    const spoken = pieces.filter(({ tool }) => tool === undefined);
    // Two people in one chat both have the role "user".
    const asker =
      turns.slice(-ANSWERS).findLast((turn) => turn.role !== role) ?? (name ? turns.at(-1) : undefined);
    for (const piece of spoken) piece.question = asker?.text;
    if (spoken.length > 0) turns.push({ role, text: spoken.map(({ text }) => text).join('\n') });
  }
}

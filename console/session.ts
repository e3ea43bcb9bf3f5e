import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Memveil } from '../src/client/memveil.js';
import type { Me } from '../src/contract/keys.js';
import { hasScope, type Layer, type Scope } from '../src/domain/access.js';

/** The server that served the page, also under a proxy's prefix. */
export const SERVER = new URL('.', location.href).href;

/** A user. Those stored by an early release have no id, and a key that cannot search learns no ref. */
export interface Who {
  userId: string | null;
  ref: string | null;
}

/** What passes from page to page. It stays in memory, and never goes into the address. */
export interface Kept {
  /** The person who was last opened. */
  person?: Who;
  /** Everybody who has been linked to. The address holds a position in this list, so that Back finds them. */
  people: Who[];
  /** Tells this sign-in's addresses from those of an earlier one, whose list is gone. */
  visit: number;
  /** What was typed into each form that keeps its values. */
  forms: Record<string, Record<string, string>>;
}

export interface Session {
  api: Memveil;
  me: Me;
  kept: Kept;
  signOut: (reason?: string) => void;
}

export const SessionContext = createContext<Session | null>(null);

interface Rights {
  may: (scope: Scope) => boolean;
  mayWrite: (layer: Layer, team?: string) => boolean;
  /** May act across users, as a search does. */
  isOfficer: boolean;
}

export function useSession(): Session & Rights {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  const { me } = session;
  return {
    ...session,
    may: (scope) => hasScope(me, scope),
    mayWrite: (layer, team) =>
      hasScope(me, 'memory:write') &&
      me.layers.includes(layer) &&
      (team === undefined || me.root || me.teams[team] === 'write'),
    isOfficer: hasScope(me, 'erase') && !me.userBound,
  };
}

/** A ref ends with its user, so an action by ref can never reach a later user with the same id. */
export function byRef({ userId, ref }: Who): { userId?: string; ref?: string } {
  return ref === null ? { userId: userId ?? undefined } : { ref };
}

/** A route that needs no key. It rejects on any other status, and on a reply that is not JSON. */
export async function readOpen<Reply>(path: string, timeoutMs: number, statuses = [200]): Promise<Reply> {
  const response = await fetch(SERVER + path, { signal: AbortSignal.timeout(timeoutMs) });
  if (!statuses.includes(response.status)) throw new Error(`HTTP ${response.status}`);
  return (await response.json()) as Reply;
}

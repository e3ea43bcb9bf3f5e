import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Memveil } from '../src/client/memveil.js';
import type { Me } from '../src/contract/keys.js';
import type { Layer, Scope } from '../src/domain/access.js';

/** The server that served the page, also under a proxy's prefix. */
export const SERVER = new URL('.', location.href).href;

export interface Session {
  api: Memveil;
  me: Me;
  signOut: (reason?: string) => void;
}

export const SessionContext = createContext<Session | null>(null);

interface Rights {
  may: (scope: Scope) => boolean;
  mayWrite: (layer: Layer) => boolean;
}

export function useSession(): Session & Rights {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  const { scopes, layers } = session.me;
  return {
    ...session,
    may: (scope) => scopes.includes(scope),
    mayWrite: (layer) => scopes.includes('memory:write') && layers.includes(layer),
  };
}

/** A route that needs no key. `/readyz` has its report in a 503 too. */
export async function readOpen<Reply>(path: string): Promise<Reply> {
  const response = await fetch(SERVER + path, { signal: AbortSignal.timeout(30_000) });
  return (await response.json()) as Reply;
}

import { render, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { SignIn } from './pages/sign-in.js';
import { SessionContext, type Session } from './session.js';
import { Shell } from './shell.js';

/** The key lives in this state and nowhere else, so leaving the page signs out. */
function App(): VNode {
  const [session, setSession] = useState<Session | null>(null);
  const [notice, setNotice] = useState<string>();
  function signOut(reason?: string): void {
    setSession(null);
    setNotice(reason);
  }

  if (!session)
    return <SignIn notice={notice} onSignIn={(credential) => setSession({ ...credential, signOut })} />;
  return (
    <SessionContext.Provider value={session}>
      <Shell />
    </SessionContext.Provider>
  );
}

const root = document.querySelector('#app');
if (root) render(<App />, root);

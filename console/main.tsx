import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { HealthPage } from './pages/health/page.js';
import { SignIn } from './pages/sign-in.js';
import { Outcomes } from './parts/outcomes.js';
import { SessionContext, type Session } from './session.js';
import { Shell } from './shell.js';

/** The key lives in this state and nowhere else, so leaving the page signs out. */
function App(): VNode {
  const [session, setSession] = useState<Session | null>(null);
  const [notice, setNotice] = useState<string>();
  const [path = '', detail] = useHash().replace(/^#\/?/, '').split('/');
  function signOut(reason?: string): void {
    setSession(null);
    setNotice(reason);
  }

  if (session)
    return (
      <SessionContext.Provider value={session}>
        <Outcomes place={`${path}/${detail}`}>
          <Shell path={path} detail={detail} />
        </Outcomes>
      </SessionContext.Provider>
    );
  // Nobody can sign in while the keys cannot be looked up, and that is when Health is needed most.
  if (path === 'health')
    return (
      <main>
        <h1>Health</h1>
        <p>
          <a href="#/">← Sign in</a>
        </p>
        <HealthPage />
      </main>
    );
  return (
    <SignIn
      notice={notice}
      onSignIn={(credential) =>
        setSession({ ...credential, kept: { forms: {}, people: [], visit: Date.now() }, signOut })
      }
    />
  );
}

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  return hash;
}

const root = document.querySelector('#app');
if (root) render(<App />, root);

import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { MemveilError } from '../../src/client/errors.js';
import { Memveil } from '../../src/client/memveil.js';
import { Notice } from '../parts/display.js';
import { describeFailure, useAction } from '../parts/failure.js';
import { Field, Form } from '../parts/forms.js';
import { SERVER, type Session } from '../session.js';

export function SignIn({
  notice,
  onSignIn,
}: {
  notice: string | undefined;
  onSignIn: (credential: Pick<Session, 'api' | 'me'>) => void;
}): VNode {
  const { run, isBusy, error } = useAction();
  useEffect(() => {
    document.title = 'Sign in · memveil';
    document.querySelector('input')?.focus();
  }, []);

  async function signIn(apiKey: string): Promise<void> {
    const api = new Memveil({ url: SERVER, apiKey, retries: 1 });
    onSignIn({ api, me: await api.me({}, { timeoutMs: 10_000 }) });
  }

  const isRefused = error instanceof TypeError || (error instanceof MemveilError && error.status === 401);
  const problem =
    error === undefined
      ? notice
      : isRefused
        ? 'That key is not accepted. Check that you copied all of it, or ask an administrator for a new one.'
        : describeFailure(error);
  return (
    <main class="narrow">
      <h1>Sign in to memveil</h1>
      <Form label="Sign in" onSubmit={(values) => run(() => signIn(values('key') ?? ''))}>
        <Field name="key" label="API key" type="password" required wide />
        <button class="primary" aria-busy={isBusy}>
          Sign in
        </button>
      </Form>
      {problem && <Notice tone="bad">{problem}</Notice>}
      <p class="quiet">
        The key is kept only while this page is open. An administrator makes one with{' '}
        <code>memveil keys create</code>.
      </p>
      <p>
        <a href="#/health">Health</a> and the <a href="docs">API reference</a> need no key.
      </p>
    </main>
  );
}

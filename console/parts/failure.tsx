/** Acting, and what to say when a call fails. */
import type { VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { MemveilError, type MemveilErrorCode } from '../../src/client/errors.js';
import { SessionContext } from '../session.js';

/** The console itself declines to go on. The message says why. */
export class Refusal extends Error {}

export function hasCode(error: unknown, ...codes: MemveilErrorCode[]): boolean {
  return error instanceof MemveilError && codes.includes(error.code);
}

/** For a `catch`: gives `fallback` for these codes, and throws any other error again. */
export function ifCode<T>(codes: MemveilErrorCode[], fallback: T): (error: unknown) => T {
  return (error) => {
    if (hasCode(error, ...codes)) return fallback;
    throw error;
  };
}

/** Whether the server may have carried out the call all the same. */
export function isUncertain(error: unknown): boolean {
  return error instanceof MemveilError && (error.status ?? 500) >= 500;
}

export interface Action {
  isBusy: boolean;
  error: unknown;
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false, error: undefined });
  function run(work: () => Promise<unknown>): void {
    if (state.isBusy) return;
    setState({ isBusy: true, error: undefined });
    void work().then(
      () => setState({ isBusy: false, error: undefined }),
      (error: unknown) => setState({ isBusy: false, error }),
    );
  }
  return { ...state, run };
}

export function Failure({
  error,
  note,
  onRetry,
}: {
  error: unknown;
  note?: string | false;
  onRetry?: () => void;
}): VNode | null {
  const session = useContext(SessionContext);
  useEffect(() => {
    if (hasCode(error, 'unauthenticated'))
      session?.signOut('The key is no longer valid. Sign in with another.');
  }, [error]);
  if (error === undefined) return null;
  return (
    <div class="notice bad" role="alert">
      {note && <p>{note}</p>}
      <p>{describeFailure(error)}</p>
      {onRetry && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function describeFailure(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  if (!(error instanceof MemveilError) || error.status === undefined)
    return 'The server did not answer. Check that it is running and that you are online, then try again.';
  const { status, message, traceId } = error;
  if (error.code === 'idempotency_mismatch')
    return 'Your first attempt was carried out, with the details that it had. It is on the Requests page.';
  const sentence = /[.!?]$/.test(message) ? message : `${message}.`;
  if (status === 403) return `${sentence} Ask an administrator for a key that allows it.`;
  if (status === 429 || status === 503)
    return `${sentence} Wait a moment and try again. The Health page shows what is down.`;
  return status >= 500 && traceId ? `${sentence} Give your operator the trace id ${traceId}.` : sentence;
}

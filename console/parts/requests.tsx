/** Loading and acting, with what to show meanwhile and on a failure. */
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { MemveilError } from '../../src/client/errors.js';
import { useSession } from '../session.js';

export interface Load<T> {
  /** Undefined until it has come. While it is loaded again, what came before stays. */
  data: T | undefined;
  error: unknown;
  reload: () => void;
}

/** What was loaded for other `inputs` is never shown, not even for a moment: it may be another person's, or revealed. */
export function useLoad<T>(load: () => Promise<T>, inputs: readonly unknown[]): Load<T> {
  const key = JSON.stringify(inputs);
  const [round, setRound] = useState(0);
  const [outcome, setOutcome] = useState<{ key: string; data?: T; error?: unknown }>();
  useEffect(() => {
    let isWanted = true;
    void load().then(
      (data) => isWanted && setOutcome({ key, data }),
      (error: unknown) => isWanted && setOutcome({ key, error }),
    );
    return () => void (isWanted = false);
  }, [key, round]);
  const current = outcome?.key === key ? outcome : undefined;
  return { data: current?.data, error: current?.error, reload: () => setRound((before) => before + 1) };
}

/** Loads again a while after each answer or failure, for as long as `ms` is given. */
export function usePolling({ data, error, reload }: Load<unknown>, ms: number | undefined): void {
  useEffect(() => {
    const timer = ms === undefined || (data ?? error) === undefined ? undefined : setTimeout(reload, ms);
    return () => clearTimeout(timer);
  }, [data, error, ms]);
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

export function Loaded<T>({
  from,
  what,
  children,
}: {
  from: Load<T>;
  what: string;
  children: (data: T) => ComponentChildren;
}): VNode {
  if (from.error !== undefined) return <Failure error={from.error} onRetry={from.reload} />;
  if (from.data !== undefined) return <>{children(from.data)}</>;
  return (
    <p class="quiet" role="status" data-loading>
      Loading {what}…
    </p>
  );
}

export function Failure({ error, onRetry }: { error: unknown; onRetry?: () => void }): VNode | null {
  const { signOut } = useSession();
  useEffect(() => {
    if (error instanceof MemveilError && error.code === 'unauthenticated')
      signOut('The key is no longer valid. Sign in with another.');
  }, [error]);
  if (error === undefined) return null;
  return (
    <div class="notice bad" role="alert">
      <p>{describeFailure(error)}</p>
      {onRetry && <button onClick={onRetry}>Try again</button>}
    </div>
  );
}

export function describeFailure(error: unknown): string {
  if (!(error instanceof MemveilError) || error.status === undefined)
    return 'The server did not answer. Check that it is running and that you are online, then try again.';
  const { status, message, traceId } = error;
  const sentence = /[.!?]$/.test(message) ? message : `${message}.`;
  if (status === 403) return `${sentence} Ask an administrator for a key that allows it.`;
  if (status === 429 || status === 503)
    return `${sentence} Wait a moment and try again. The Health page shows what is down.`;
  return status >= 500 ? `${sentence} Give your operator the trace id ${traceId}.` : sentence;
}

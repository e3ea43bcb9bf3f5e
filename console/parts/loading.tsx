/** Loading, with what to show meanwhile. */
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Failure } from './failure.js';
import { useOutcomes } from './outcomes.js';

interface Answer<T> {
  /** The last that came. It stays while it is loaded again, and after that has failed. */
  data?: T | undefined;
  /** When `data` came. */
  at?: string | undefined;
  error?: unknown;
  /** Which attempt this is the end of. */
  round?: number;
}

export interface Load<T> extends Answer<T> {
  reload: () => void;
}

/**
 * Loads again after every action. What was loaded for other `inputs` is never shown, not even for a moment: it may
 * be another person's, or revealed.
 */
export function useLoad<T>(load: () => Promise<T>, inputs: readonly unknown[]): Load<T> {
  const key = JSON.stringify(inputs);
  const [reloads, setReloads] = useState(0);
  const round = reloads + useOutcomes().changes;
  const [answer, setAnswer] = useState<Answer<T> & { key: string }>();
  useEffect(() => {
    let isWanted = true;
    void load().then(
      (data) => isWanted && setAnswer({ key, round, data, at: new Date().toISOString() }),
      (error: unknown) =>
        isWanted && setAnswer((before) => ({ ...(before?.key === key && before), key, round, error })),
    );
    return () => void (isWanted = false);
  }, [key, round]);
  return { ...(answer?.key === key && answer), reload: () => setReloads((before) => before + 1) };
}

/** Loads again a while after each answer or failure, for as long as `ms` is given. */
export function usePolling({ round, reload }: Load<unknown>, ms: number | undefined): void {
  useEffect(() => {
    const timer = ms === undefined || round === undefined ? undefined : setTimeout(reload, ms);
    return () => clearTimeout(timer);
  }, [round, ms]);
}

/** While other data loads, the place keeps its height, so that the page does not jump. */
export function Loaded<T>({
  from: { data, error, reload },
  what,
  children,
}: {
  from: Load<T>;
  what: string;
  children: (data: T) => ComponentChildren;
}): VNode {
  const place = useRef<HTMLDivElement>(null);
  const isShown = error === undefined && data !== undefined;
  return (
    <div
      ref={place}
      class="stack loaded"
      style={{ minHeight: `${isShown ? 0 : (place.current?.offsetHeight ?? 0)}px` }}
    >
      {isShown ? (
        children(data)
      ) : error === undefined ? (
        <p class="quiet" role="status" data-loading>
          Loading {what}…
        </p>
      ) : (
        <Failure error={error} onRetry={reload} />
      )}
    </div>
  );
}

export interface Repeating {
  /** Resolves once the run under way, if any, has ended. */
  stop(): Promise<void>;
}

/** Runs `task` again and again, `pause` milliseconds after each run ends. Runs never overlap. */
export function repeat(
  pause: number,
  task: (stopping: AbortSignal) => Promise<unknown>,
  onError: (error: unknown) => void,
): Repeating {
  const stopping = new AbortController();
  let running: Promise<unknown> = Promise.resolve();
  const timer = setTimeout(() => {
    running = task(stopping.signal)
      .catch(onError)
      .finally(() => {
        if (!stopping.signal.aborted) timer.refresh();
      });
  }, pause).unref();

  return {
    async stop() {
      stopping.abort();
      clearTimeout(timer);
      await running;
    },
  };
}

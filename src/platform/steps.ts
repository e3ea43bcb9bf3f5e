import { AsyncLocalStorage } from 'node:async_hooks';

/** Counts and words of our own: never content, never an id. */
export type StepFacts = Record<string, string | number>;

export interface StepOptions<T> {
  facts?: StepFacts;
  describe?: (result: T) => StepFacts;
}

/** The step of a traced request that is under way. */
export interface Step {
  /** Names it in the W3C header of that name. */
  traceparent: string;
  child<T>(name: string, work: () => Promise<T>, options: StepOptions<T>): Promise<T>;
}

/** It tracks nothing, and so costs nothing, until a first request is traced. */
const current = new AsyncLocalStorage<Step | undefined>();

export function within<T>(parent: Step | undefined, work: () => T): T {
  return current.run(parent, work);
}

/** The header that makes a request which we send to ourselves a part of the one under way. */
export function traceHeaders(): { traceparent?: string } {
  const traceparent = current.getStore()?.traceparent;
  return traceparent === undefined ? {} : { traceparent };
}

/** Work that shows as a span when it is part of a traced request. A timer's work never is. */
export function step<T>(name: string, work: () => Promise<T>, options: StepOptions<T> = {}): Promise<T> {
  return current.getStore()?.child(name, work, options) ?? work();
}

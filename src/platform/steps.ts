import { AsyncLocalStorage } from 'node:async_hooks';

/** A span's attributes: counts and fixed labels, never content or an id. */
export type StepFacts = Record<string, string | number>;

export interface StepOptions<T> {
  facts?: StepFacts;
  describe?: (result: T) => StepFacts;
}

/** The step of a traced request that is under way. */
export interface Step {
  /** The step's W3C `traceparent` header. */
  traceparent: string;
  child<T>(name: string, work: () => Promise<T>, options: StepOptions<T>): Promise<T>;
}

/** It tracks nothing, and so costs nothing, until a first request is traced. */
const current = new AsyncLocalStorage<Step | undefined>();

export function within<T>(parent: Step | undefined, work: () => T): T {
  return current.run(parent, work);
}

/** The header that joins an internal request to the current trace. */
export function traceHeaders(): { traceparent?: string } {
  const traceparent = current.getStore()?.traceparent;
  return traceparent === undefined ? {} : { traceparent };
}

/** Runs work as a span of the current traced request, if there is one. Work that a timer starts is never traced. */
export function step<T>(name: string, work: () => Promise<T>, options: StepOptions<T> = {}): Promise<T> {
  return current.getStore()?.child(name, work, options) ?? work();
}

import type { Intent } from '../domain/intents.js';
import type { Step } from '../platform/steps.js';

export interface TraceSettings {
  /** Where OTLP over HTTP is posted. */
  url: string;
  /** The share that is traced of the requests which bring no `traceparent`. */
  ratio: number;
}

export interface RequestKind {
  method: string;
  /** The route's pattern. A URL may hold a user's id. */
  route: string;
}

export interface RequestStart extends RequestKind {
  traceId: string;
  traceparent: string | undefined;
}

export interface RequestEnd {
  /** `aborted` when the connection closed before the whole reply had gone. */
  status: number | 'aborted';
  intent: Intent | undefined;
}

export interface RequestTrace extends Step {
  end(outcome: RequestEnd): void;
}

export interface Tracing {
  /** Undefined for a request that is not sampled. */
  begin(request: RequestStart): RequestTrace | undefined;
  /** Sends the spans that wait. Never rejects. */
  close(): Promise<void>;
}

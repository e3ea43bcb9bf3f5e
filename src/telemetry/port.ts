import type { Intent } from '../domain/intents.js';
import type { Step } from '../platform/steps.js';

export interface TraceSettings {
  /** Where OTLP over HTTP is posted. */
  url: string;
  /** The sampling ratio for requests without a `traceparent` header. */
  ratio: number;
}

export interface RequestKind {
  method: string;
  /** The route's pattern, and not the URL, which may contain a user's id. */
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
  /** Flushes the buffered spans. Never rejects. */
  close(): Promise<void>;
}

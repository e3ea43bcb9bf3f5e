/** Loaded only when traces are on. It registers nothing globally, so a host's own OpenTelemetry is left alone. */
import {
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Context,
  type Span,
  type Tracer,
} from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { resourceFromAttributes } from '@opentelemetry/resources';
import {
  BatchSpanProcessor,
  NodeTracerProvider,
  ParentBasedSampler,
  RandomIdGenerator,
  TraceIdRatioBasedSampler,
  type SpanExporter,
} from '@opentelemetry/sdk-trace-node';
import { MemveilError, safeMessage } from '../platform/errors.js';
import type { Log } from '../platform/log.js';
import { within, type Step } from '../platform/steps.js';
import { SECOND } from '../platform/time.js';
import { VERSION } from '../platform/version.js';
import type { RequestStart, RequestTrace, TraceSettings, Tracing } from './port.js';

/** Includes retries. At shutdown, the last export must fit between the requests' grace period and the kill. */
const EXPORT_TIMEOUT = 3 * SECOND;
/** A data export or a tenant's erasure makes an unbounded number of calls. */
const SPANS_PER_REQUEST = 500;

export function startTracing({ url, ratio }: TraceSettings, log: Log): Tracing {
  const random = new RandomIdGenerator();
  // The SDK takes a root span's trace id only from its generator, which it asks while the span starts.
  let startingTrace = '';
  const exporter = withFailureLog(new OTLPTraceExporter({ url, timeoutMillis: EXPORT_TIMEOUT }), log);
  const provider = new NodeTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'memveil', 'service.version': VERSION }),
    sampler: new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(ratio) }),
    idGenerator: { generateTraceId: () => startingTrace, generateSpanId: () => random.generateSpanId() },
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  const tracer = provider.getTracer('memveil', VERSION);

  return {
    begin(request) {
      const { method, route, traceId } = request;
      const attributes = { 'http.request.method': method, 'http.route': route };
      startingTrace = traceId;
      const span = tracer.startSpan(
        `${method} ${route}`,
        { kind: SpanKind.SERVER, attributes },
        callersContext(request),
      );
      return span.isRecording() ? traceUnder(span, tracer) : undefined;
    },
    // A failed export has been logged, and must not fail the shutdown.
    close: () => provider.shutdown().catch(() => {}),
  };
}

/** `tracestate` and `baggage` are dropped, because they are free text from the caller. */
function callersContext({ traceId, traceparent = '' }: RequestStart): Context {
  const [, theirTrace, spanId, flags] =
    /^[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})/.exec(traceparent) ?? [];
  if (theirTrace !== traceId || !spanId || !flags) return ROOT_CONTEXT;
  const traceFlags = Number.parseInt(flags, 16);
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags, isRemote: true });
}

function traceUnder(root: Span, tracer: Tracer): RequestTrace {
  let steps = 0;

  const stepOf = (parent: Span): Step => ({
    traceparent: `00-${parent.spanContext().traceId}-${parent.spanContext().spanId}-01`,
    async child(name, work, { facts = {}, describe }) {
      // A timer or a connection that a request started keeps its context, long after the reply.
      if (!root.isRecording() || ++steps > SPANS_PER_REQUEST) return work();
      const span = tracer.startSpan(name, { attributes: facts }, trace.setSpan(ROOT_CONTEXT, parent));
      try {
        const result = await within(stepOf(span), work);
        if (describe) span.setAttributes(describe(result));
        return result;
      } catch (error) {
        fail(span, error instanceof MemveilError ? error.code : 'internal');
        throw error;
      } finally {
        span.end();
      }
    },
  });

  return {
    ...stepOf(root),
    end({ status, intent }) {
      if (intent) root.setAttribute('memveil.intent', intent);
      if (steps > SPANS_PER_REQUEST) root.setAttribute('memveil.spans_left_out', steps - SPANS_PER_REQUEST);
      if (status !== 'aborted') root.setAttribute('http.response.status_code', status);
      if (status === 'aborted' || status >= 500) fail(root, String(status));
      root.end();
    },
  };
}

/** Records no message and no stack, because a library's error may quote its input. */
function fail(span: Span, type: string): void {
  span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
}

/** Logs once when the collector is lost, and once when it is back. */
function withFailureLog(exporter: SpanExporter, log: Log): SpanExporter {
  let wasFailing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const failing = result.error !== undefined;
        if (failing && !wasFailing)
          log.warn(
            { error: safeMessage(result.error) },
            'the trace collector does not accept spans, so they are dropped',
          );
        if (wasFailing && !failing) log.info({}, 'the trace collector accepts spans again');
        wasFailing = failing;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

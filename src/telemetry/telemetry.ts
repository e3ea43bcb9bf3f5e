import type { Models } from '../models/models.js';
import type { Log } from '../platform/log.js';
import type { Stores } from '../stores/stores.js';
import { Metrics } from './metrics.js';
import type { TraceSettings, Tracing } from './port.js';
import { tracedModels, tracedStores } from './traced-ports.js';

export interface TelemetrySettings {
  traces: TraceSettings | undefined;
  metricsKey: string | undefined;
}

/** One app's metrics and traces. */
export interface Telemetry {
  metrics: Metrics;
  /** A bearer token that may read the metrics and nothing else. */
  metricsKey: string | undefined;
  tracing: Tracing | undefined;
  /** These wrap each call in a span. With tracing off, they return their argument. */
  watchStores(stores: Stores): Stores;
  watchModels(models: Models): Models;
}

export async function openTelemetry({ traces, metricsKey }: TelemetrySettings, log: Log): Promise<Telemetry> {
  const tracing = traces && (await import('./tracing.js')).startTracing(traces, log);
  return {
    metrics: new Metrics(),
    metricsKey,
    tracing,
    watchStores: (stores) => (tracing ? tracedStores(stores) : stores),
    watchModels: (models) => (tracing ? tracedModels(models) : models),
  };
}

import { inspect, type Detection } from '../../detect/detector.js';
import type { Field, Inspection } from '../../detect/inspection.js';
import { step } from '../../platform/steps.js';

/** Runs detection as a span of the request's trace, and reports each found type to the metrics. */
export async function inspectToMask(fields: readonly Field[], detection: Detection): Promise<Inspection[]> {
  const inspections = await step('mask', () => inspect(fields, detection), {
    describe: (all) => ({ 'memveil.values': all.reduce((sum, { spans }) => sum + spans.length, 0) }),
  });
  for (const { spans } of inspections) for (const { type } of spans) detection.policy.onMasked?.(type);
  return inspections;
}

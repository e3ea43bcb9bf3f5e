import { inspect, type Detection } from '../../detect/detector.js';
import type { Field, Inspection } from '../../detect/inspection.js';
import { step } from '../../platform/steps.js';

/** Finds what is to be masked, as a step of the request's trace, and tells the policy's watcher the types. */
export async function inspectToMask(fields: readonly Field[], detection: Detection): Promise<Inspection[]> {
  const inspections = await step('mask', () => inspect(fields, detection), {
    describe: (all) => ({ 'memveil.values': all.reduce((sum, { spans }) => sum + spans.length, 0) }),
  });
  for (const { spans } of inspections) for (const { type } of spans) detection.policy.onMasked?.(type);
  return inspections;
}

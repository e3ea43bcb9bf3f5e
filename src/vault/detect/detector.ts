import type { KnownValues } from '../tokens/known-values.js';
import { Inspection, type Field } from './inspection.js';
import { RECOGNIZERS } from './recognizers/index.js';

/** Finds personal data in fields: the values that the space knows, and whatever the recognizers see. */
export async function inspect(fields: readonly Field[], known: KnownValues): Promise<Inspection[]> {
  return fields.map((field) => {
    const inspection = new Inspection(field);
    inspection.add(known.find(inspection.scan));
    for (const recognize of RECOGNIZERS) inspection.add(recognize(inspection.scan));
    return inspection;
  });
}

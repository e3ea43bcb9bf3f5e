import type { KnownValues } from '../contract/messages.js';
import type { Field } from '../detect/inspection.js';
import { invalidField } from '../platform/errors.js';
import type { Policy } from '../policy/policy.js';
import { detect } from '../vault/tokens/masking.js';

/** The values that a caller declares, as fields that are each one value. */
export async function declaredFields(knownValues: KnownValues | undefined, policy: Policy): Promise<Field[]> {
  const fields: Field[] = [];
  for (const [index, known] of (knownValues ?? []).entries()) {
    const { value: text, type = await typeOf(text, policy) } =
      typeof known === 'string' ? { value: known, type: undefined } : known;
    if (!policy.actions.has(type))
      throw invalidField(
        `knownValues[${index}].type`,
        `must be one of: ${[...policy.actions.keys()].join(', ')}`,
      );
    fields.push({ text, type, key: '', patternsOnly: true });
  }
  return fields;
}

/** What a value looks like; failing that, letters alone are a name. */
async function typeOf(value: string, policy: Policy): Promise<string> {
  const [[span] = []] = await detect([value], { policy, tagger: null });
  if (span && span.end - span.start > value.length / 2) return span.type;
  return /\d/.test(value) ? 'ID' : 'PERSON';
}

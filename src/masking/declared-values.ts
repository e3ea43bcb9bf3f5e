import type { KnownValues } from '../contract/messages.js';
import type { Field } from '../detect/inspection.js';
import { invalidField } from '../platform/errors.js';
import type { Policy } from '../policy/policy.js';
import { detect } from '../vault/tokens/masking.js';

/** Makes one field of each value that the caller declares to be personal. */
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

/** The type that detection finds. Failing that, a value with a digit is an ID, and any other is a name. */
async function typeOf(value: string, policy: Policy): Promise<string> {
  const [[span] = []] = await detect([value], { policy, tagger: null });
  if (span && span.end - span.start > value.length / 2) return span.type;
  return /\d/.test(value) ? 'ID' : 'PERSON';
}

import { z } from 'zod';
import { invalidField } from '../platform/errors.js';

const LONGEST_SHOWN_KEY = 64;

/**
 * Checks input against its schema. The error names the field, or `whole` for the input as a whole, and never
 * quotes a value. In a request even a field's name may be personal, so a name that resembles none in the schema is
 * shown as "*".
 */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  whole: string,
  { isRequest = false } = {},
): z.output<Schema> {
  const result = schema.safeParse(input, { error: plainMessage });
  if (result.success) return result.data;

  // A misspelt field is also reported as a missing field. The misspelling is the more useful error.
  const { issues } = result.error;
  const { path, message } = explain(issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]);
  const isShown = (step: PropertyKey): boolean =>
    !isRequest || typeof step === 'number' || [...namesIn(schema)].some((name) => isLike(String(step), name));
  throw invalidField(formatPath(path.map((step) => (isShown(step) ? step : '*'))) || whole, message);
}

const knownNames = new WeakMap<z.ZodType, Set<string>>();

/** The names of a schema's fields, at any depth. */
function namesIn(schema: z.ZodType): Set<string> {
  const names = knownNames.get(schema) ?? new Set<string>();
  if (!knownNames.has(schema)) {
    z.toJSONSchema(schema, {
      unrepresentable: 'any',
      io: 'input',
      override: ({ jsonSchema }) =>
        Object.keys(jsonSchema.properties ?? {}).forEach((name) => names.add(name)),
    });
    knownNames.set(schema, names);
  }
  return names;
}

/** Whether `typed` has all the letters of `known`, or all but two: "user_id", "usreId" and "user" are like "userId". */
function isLike(typed: string, known: string): boolean {
  if (typed.length > LONGEST_SHOWN_KEY) return false;
  const lettersOf = (name: string): string[] =>
    name
      .toLowerCase()
      .replace(/[_-]|s$/g, '')
      .split('');
  const [own, all] = [lettersOf(typed), lettersOf(known)];
  const times = (letter: string, letters: string[]): number =>
    letters.filter((other) => other === letter).length;
  const isAmong = own.every((letter) => times(letter, own) <= times(letter, all));
  return isAmong && all.length - own.length <= 2 && known.toLowerCase().startsWith(own[0] ?? '*');
}

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  if (issue.code === 'invalid_type')
    return `must be ${/^[aeiou]/.test(issue.expected) ? 'an' : 'a'} ${issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of: ${issue.values.map(String).join(', ')}`;
  if (issue.code === 'unrecognized_keys') {
    const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
    return `is not a known field${known.length > 0 ? `. The fields here are: ${known.join(', ')}` : ''}`;
  }
  if (issue.code === 'too_big') return `must be at most ${String(issue.maximum)}`;
  if (issue.code === 'too_small') return `must be at least ${String(issue.minimum)}`;
  return undefined;
}

function explain(issue: z.core.$ZodIssue | undefined): { path: PropertyKey[]; message: string } {
  if (!issue) return { path: [], message: 'is not valid' };
  if (issue.code === 'unrecognized_keys') {
    return { path: [...issue.path, issue.keys[0] ?? ''], message: issue.message };
  }
  if (issue.code === 'invalid_union') {
    // If the input has the type of only one alternative, that alternative's error is the precise one.
    const fitting = issue.errors.filter(
      ([first]) => first && !(first.code === 'invalid_type' && first.path.length === 0),
    );
    if (fitting.length === 1) {
      const inner = explain(fitting[0]?.[0]);
      return { path: [...issue.path, ...inner.path], message: inner.message };
    }
  }
  return issue;
}

function formatPath(path: readonly PropertyKey[]): string {
  const steps = path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${String(step).slice(0, LONGEST_SHOWN_KEY)}`,
  );
  return steps.join('').replace(/^\./, '').toWellFormed();
}

/** A header's value is percent-encoded, so that it can hold any id. Undefined if the header was not sent. */
export function parseHeader<T>(
  schema: z.ZodType<T>,
  headers: Readonly<Record<string, string | string[] | undefined>>,
  name: string,
): T | undefined {
  const value = headers[name.toLowerCase()];
  return value === undefined ? undefined : parse(schema, percentDecoded(String(value), name), name);
}

export function percentDecoded(text: string, field: string): string {
  try {
    if (/^[ -~]*$/.test(text)) return decodeURIComponent(text);
  } catch {
    // Reported below.
  }
  throw invalidField(field, 'must be percent-encoded UTF-8');
}

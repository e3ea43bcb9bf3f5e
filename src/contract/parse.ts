import type { z } from 'zod';
import { invalidField } from '../domain/errors.js';

const LONGEST_SHOWN_KEY = 64;

/** Checks input against its schema. The error names the field, and never echoes its value. */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  whole: string,
): z.output<Schema> {
  const result = schema.safeParse(input, { error: plainMessage });
  if (result.success) return result.data;

  // A misspelt field also shows as a missing one, and the spelling is the more useful to hear of.
  const { issues } = result.error;
  const { path, message } = explain(issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]);
  throw invalidField(formatPath(path) || whole, message);
}

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  if (issue.code === 'invalid_type')
    return `must be ${/^[aeiou]/.test(issue.expected) ? 'an' : 'a'} ${issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of: ${issue.values.map(String).join(', ')}`;
  if (issue.code === 'too_big') return `must be at most ${String(issue.maximum)}`;
  if (issue.code === 'too_small') return `must be at least ${String(issue.minimum)}`;
  return undefined;
}

function explain(issue: z.core.$ZodIssue | undefined): { path: PropertyKey[]; message: string } {
  if (!issue) return { path: [], message: 'is not valid' };
  if (issue.code === 'unrecognized_keys') {
    return { path: [...issue.path, issue.keys[0] ?? ''], message: 'is not a known field' };
  }
  if (issue.code === 'invalid_union') {
    // When the input has the type of just one alternative, that one's complaint is the precise one.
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

import { z } from 'zod';
import { isObject, type JsonObject } from '../domain/json.js';
import { LIMITS } from '../domain/limits.js';
import { INDEXES } from '../domain/records.js';

const NOT_UNICODE = 'must be valid Unicode, with no lone surrogate';

export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, { error: `must be at most ${maxLength} characters long`, abort: true })
    .refine((value) => value.isWellFormed(), NOT_UNICODE);
}

export function filledText(maxLength: number): z.ZodString {
  return text(maxLength)
    .min(1, { error: 'must not be empty', abort: true })
    .refine((value) => value.trim() !== '', 'must not be blank');
}

/** The length is checked before the items, so that a huge list is refused at once. */
export function listOf<Item extends z.ZodType>(
  item: Item,
  min: number,
  max: number,
): z.ZodType<z.output<Item>[], z.input<Item>[]> {
  const tooMany = `must hold at most ${max} items`;
  const list = z.array(item).min(min, 'must not be empty').max(max, tooMany);
  return z.preprocess<unknown, typeof list, z.input<Item>[]>((value, context) => {
    if (Array.isArray(value) && value.length > max) context.addIssue({ code: 'custom', message: tooMany });
    return value;
  }, list);
}

export function wholeNumber(min: number, max: number): z.ZodInt {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int(error).min(min, error).max(max, error);
}

export const CallerId = filledText(LIMITS.idLength);

export const UserId = CallerId.optional().describe(
  'Opaque and case-sensitive. May be left out with a user-bound credential.',
);

/** The name of a tenant, an agent or a team. These are the operator's, and are stored readable. */
export const Name = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N} ._:@/-]{0,127}$/u,
    'must be 1 to 128 letters, digits, spaces or . _ : @ / -',
  );

export const TypeName = z
  .string()
  .regex(/^[A-Z]{2,24}(?:_[A-Z]{1,24}){0,3}$/, 'must be in capital letters, such as EMPLOYEE_ID');

const NOT_A_TIME = 'must be an ISO 8601 date, or a time with its zone such as 2026-03-02T10:00:00Z';
const FIRST_TIME = Date.parse('0001-01-01');
const LAST_TIME = Date.parse('9990-01-01');

export const Time = z
  .union(
    [
      z.iso.datetime({ offset: true, error: NOT_A_TIME }),
      z.iso.datetime({ offset: true, precision: -1 }),
      z.iso.date(),
    ],
    NOT_A_TIME,
  )
  .refine((time) => Date.parse(time) >= FIRST_TIME && Date.parse(time) < LAST_TIME, NOT_A_TIME);

export const UtcTime = z.iso.datetime();

export const TtlSeconds = wholeNumber(1, LIMITS.ttlSeconds);

export const Tags = listOf(CallerId, 0, LIMITS.tags);

/** Not `z.record`, which would drop a key named `__proto__` in silence. */
export const Metadata = z
  .custom<JsonObject>()
  .superRefine((value, context) => {
    const message = metadataFault(value);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .meta({ type: 'object', additionalProperties: true });

function metadataFault(value: unknown): string | undefined {
  if (!isObject(value)) return 'must be an object';
  if (Object.keys(value).length > LIMITS.metadataKeys) return `must have at most ${LIMITS.metadataKeys} keys`;
  const tooLarge = `must be at most ${LIMITS.metadataBytes} bytes as JSON`;
  const queue: [value: unknown, depth: number][] = [[value, 1]];
  for (const [item, depth] of queue) {
    if (typeof item === 'string' && !item.isWellFormed()) return NOT_UNICODE;
    if (typeof item === 'number' && !(Math.abs(item) <= Number.MAX_SAFE_INTEGER)) {
      return 'holds a number too large to keep exactly; send it as a string';
    }
    if (typeof item !== 'object' || item === null) continue;
    if (depth > LIMITS.metadataDepth) return `must be nested at most ${LIMITS.metadataDepth} deep`;
    const inner: unknown[] = Array.isArray(item) ? item : Object.entries(item).flat();
    if (queue.length + inner.length > LIMITS.metadataBytes) return tooLarge;
    for (const child of inner) queue.push([child, depth + 1]);
  }
  return new TextEncoder().encode(JSON.stringify(value)).length > LIMITS.metadataBytes ? tooLarge : undefined;
}

export const Reveal = z
  .boolean()
  .optional()
  .describe('Restore masked values. Needs `pii:reveal`, and is audited.');

export const Pending = z
  .array(z.enum(INDEXES))
  .describe('Indexes that do not have the write yet. They catch up by themselves.');

/** A flag in a query string. */
export const QueryFlag = z
  .stringbool({ truthy: ['true', '1'], falsy: ['false', '0'], error: 'must be true or false' })
  .optional();

export const UserQuery = z.strictObject({ userId: UserId });
export type UserQuery = z.infer<typeof UserQuery>;

export const IdParams = z.object({ id: z.string() });

const NOT_A_PAGE_SIZE = `must be a whole number from 1 to ${LIMITS.pageSize}`;

export const Paging = {
  limit: z.coerce
    .number(NOT_A_PAGE_SIZE)
    .int(NOT_A_PAGE_SIZE)
    .min(1, NOT_A_PAGE_SIZE)
    .max(LIMITS.pageSize, NOT_A_PAGE_SIZE)
    .default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'must be the nextCursor of an earlier page')
    .optional(),
};

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.string(),
    field: z.string().optional(),
    traceId: z.string(),
  })
  .describe('An RFC 9457 problem document');
export type Problem = z.infer<typeof Problem>;

export const NoContent = z.undefined().describe('Done');

import { z } from 'zod';
import { SPECIAL_CATEGORIES } from '../domain/categories.js';
import { LIMITS } from '../domain/limits.js';
import { INDEXES } from '../domain/records.js';
import { isObject, type JsonObject } from '../platform/json.js';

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

/** The name of a tenant, an agent or a team. The operator chooses these names, and they are stored unencrypted. */
export const Name = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N} ._:@/-]{0,127}$/u,
    'must be 1 to 128 letters, digits, spaces or . _ : @ / -',
  );

/** The fields that say where a request reads or writes. */
export const Where = {
  userId: UserId,
  team: Name.optional().describe("Uses this team's memory instead of the user's. `userId` is then optional."),
};

/** The extra fields of a team's record. */
export const InTeam = {
  team: z.string().optional(),
  aboutUser: z
    .enum(['this', 'other'])
    .optional()
    .describe(
      "Present when a team's record is about a user: `this` for the user in the request, `other` for any other.",
    ),
};

export const Category = z.enum(SPECIAL_CATEGORIES);

export const Categories = z
  .array(Category)
  .optional()
  .describe(
    'The special categories of personal data, such as health, that were found in this record or its sources',
  );

export const TypeName = z
  .string()
  .regex(/^[A-Z]{2,24}(?:_[A-Z]{1,24}){0,3}$/, 'must be in capital letters, such as EMPLOYEE_ID')
  .refine((name) => !/^TEAM(?:_|$)/.test(name), "must not begin with TEAM, which marks a team's tokens");

/** A tool's name is stored and embedded unmasked, so it must not be free text. */
export const ToolName = z
  .string()
  .regex(/^[A-Za-z_][\w.:/-]{0,127}$/, 'must be a name of at most 128 letters, digits or _ . : / -');

export const RecordId = z.guid('must be the id of a record');

export const TraceId = z.string().regex(/^[0-9a-f]{32}$/, 'must be 32 hex digits');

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

/** Not `z.record`, which would drop a key named `__proto__` silently. */
export function jsonObject(mostKeys: number, mostBytes: number): z.ZodType<JsonObject, JsonObject> {
  return z
    .custom<JsonObject>()
    .superRefine((value, context) => {
      const message = objectFault(value, mostKeys, mostBytes);
      if (message) context.addIssue({ code: 'custom', message });
    })
    .meta({ type: 'object', additionalProperties: true });
}

export const Metadata = jsonObject(LIMITS.metadataKeys, LIMITS.metadataBytes);

function objectFault(value: unknown, mostKeys: number, mostBytes: number): string | undefined {
  if (!isObject(value)) return 'must be an object';
  if (Object.keys(value).length > mostKeys) return `must have at most ${mostKeys} keys`;
  const tooLarge = `must be at most ${mostBytes} bytes as JSON`;
  const queue: [value: unknown, depth: number][] = [[value, 1]];
  for (const [item, depth] of queue) {
    if (typeof item === 'string' && !item.isWellFormed()) return NOT_UNICODE;
    if (typeof item === 'number' && !(Math.abs(item) <= Number.MAX_SAFE_INTEGER)) {
      return 'contains a number too large to keep exactly; send it as a string';
    }
    if (typeof item !== 'object' || item === null) continue;
    if (depth > LIMITS.metadataDepth) return `must be nested at most ${LIMITS.metadataDepth} deep`;
    const inner: unknown[] = Array.isArray(item) ? item : Object.entries(item).flat();
    if (queue.length + inner.length > mostBytes) return tooLarge;
    for (const child of inner) queue.push([child, depth + 1]);
  }
  return new TextEncoder().encode(JSON.stringify(value)).length > mostBytes ? tooLarge : undefined;
}

export const Reveal = z
  .boolean()
  .optional()
  .describe('Restore masked values. Needs `pii:reveal`, and is audited.');

export const Pending = z
  .array(z.enum(INDEXES))
  .describe('The indexes that have not applied this write yet. They catch up by themselves.');

/** A flag in a query string. */
export const QueryFlag = z
  .stringbool({ truthy: ['true', '1'], falsy: ['false', '0'], error: 'must be true or false' })
  .optional();

export const UserQuery = z.strictObject({ userId: UserId });
export type UserQuery = z.infer<typeof UserQuery>;

/** The fields that name one user on a compliance route. */
export const Person = {
  userId: UserId,
  ref: z
    .guid('must be a ref from POST /people/search or GET /people')
    .optional()
    .describe("Names the user in place of `userId`, also where the user's id is not known."),
};

export const PersonQuery = z.strictObject(Person);
export type PersonQuery = z.infer<typeof PersonQuery>;

export const WhereQuery = z.strictObject(Where);
export type WhereQuery = z.infer<typeof WhereQuery>;

export const DeleteQuery = WhereQuery.extend(Person);
export type DeleteQuery = z.infer<typeof DeleteQuery>;

export const ReadQuery = WhereQuery.extend({ reveal: QueryFlag });
export type ReadQuery = z.infer<typeof ReadQuery>;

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

const NOT_A_CURSOR = 'must be the nextCursor of an earlier page';

/** The cursors of lists that are ordered by a keyed hash, or by an id. */
export const HashCursor = z
  .string()
  .regex(/^[\da-f]{32}$/, NOT_A_CURSOR)
  .optional();
export const IdCursor = z.guid(NOT_A_CURSOR).optional();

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
    currentVersion: z
      .int()
      .optional()
      .describe('The current version, when `code` is `stale_checkpoint` or `stale_decision`'),
    effectStatus: z.string().optional().describe("The effect's status, when `code` is `effect_claimed`"),
    traceId: z.string(),
  })
  .describe('An RFC 9457 problem document');
export type Problem = z.infer<typeof Problem>;

export const NoContent = z.undefined().describe('Done');

export const Private = z
  .boolean()
  .optional()
  .describe('Makes the record readable only by the agent that writes it.');

export const NOT_PRIVATE_IN_TEAM = { path: ['private'], error: 'cannot be given with "team"' };

export function isNotPrivateInTeam(request: {
  private?: boolean | undefined;
  team?: string | undefined;
}): boolean {
  return !request.private || request.team === undefined;
}

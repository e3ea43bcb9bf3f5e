import { Name } from '../../contract/common.js';
import { RememberRequest } from '../../contract/memories.js';
import { parse } from '../../contract/parse.js';
import type { Role } from '../../domain/records.js';
import type { MemoryRetention } from '../../domain/retention.js';
import { isEmpty, mediaIn, messagesOf, readMessage } from '../../masking/messages.js';
import { invalidField, MemveilError } from '../../platform/errors.js';
import { jsonIn } from '../../platform/json.js';
import { itemAt } from '../../platform/lists.js';
import { toIso } from '../../platform/time.js';
import type { Entry } from '../entry.js';
import { reasonOf, type Problem } from '../report.js';
import type { Dates } from './dates.js';
import { isBlank, roleOf, type FieldName, type Fields } from './fields.js';
import type { Item } from './items.js';
import { idDamage } from './table.js';

/** What stands in for a field that a row lacks. */
export interface Defaults {
  user?: string | undefined;
  session?: string | undefined;
  agent?: string | undefined;
  retention?: MemoryRetention | undefined;
}

const AGENT = 'import';

/** Checks a row as the API would check a request, so that a batch seldom fails for one of its rows. */
export function entryOf(item: Item, defaults: Defaults, dates: Dates): Entry | Problem {
  const position = { line: item.line, item: item.item };
  if ('fault' in item) return { ...position, reason: item.fault };
  try {
    return { position, ...read(item.fields, defaults, (text) => dates.read(text, item.line)) };
  } catch (error) {
    if (error instanceof MemveilError) return { ...position, reason: reasonOf(error) };
    throw error;
  }
}

function read(
  fields: Fields,
  defaults: Defaults,
  instantOf: (text: string) => number | undefined,
): Omit<Entry, 'position'> {
  const given = (field: FieldName): unknown => (isBlank(fields[field]) ? undefined : fields[field]);
  const id = (field: FieldName): unknown => idFrom(field, given(field));
  // In a table, whatever is not plain text is written as JSON.
  const structure = (field: FieldName): unknown => {
    const value = given(field);
    return typeof value === 'string' ? (jsonIn(value) ?? value) : value;
  };
  const time = (field: string, ...values: unknown[]): string | undefined => {
    const written = values.filter((value) => value !== undefined);
    if (written.length === 0) return undefined;
    const instant = instantOf(written.map(String).join(' '));
    if (instant === undefined) throw invalidField(field, 'is not a date. Write it as 2026-03-02 10:00');
    return toIso(instant);
  };

  const userId = id('userId') ?? defaults.user;
  if (userId === undefined)
    throw invalidField('userId', 'is missing. Name the user in the file, or with --user');
  // mem0 keeps what it has distilled, for good: not what somebody said in passing.
  const isDistilled = given('content') === undefined && given('memory') !== undefined;
  const content = given('content') ?? given('memory') ?? null;
  const tags = structure('tags');
  const { role, name } = speakerOf(fields, isDistilled);
  const message = {
    role: role ?? 'user',
    name,
    content: typeof content === 'number' ? String(content) : content,
    at: time('at', given('at')) ?? time('at', given('date'), given('time')),
    sourceId: id('sourceId'),
    tool_calls: structure('tool_calls'),
    tool_call_id: id('tool_call_id'),
    function_call: structure('function_call'),
    refusal: given('refusal'),
  };
  const { messages, ...request } = parse(
    RememberRequest,
    {
      userId,
      sessionId: id('sessionId') ?? defaults.session,
      kind: given('kind') ?? (isDistilled ? 'note' : undefined),
      retention: given('retention') ?? defaults.retention ?? (isDistilled ? 'decision' : undefined),
      private: flagFrom(given('private')),
      expiresAt: time('expiresAt', given('expiresAt')),
      tags:
        typeof tags === 'string' || typeof tags === 'number'
          ? String(tags)
              .trim()
              .split(/\s*[,;]\s*/)
              .filter(Boolean)
          : tags,
      metadata: structure('metadata'),
      messages: [message],
    },
    'the row',
  );
  const checked = itemAt(messagesOf({ messages }), 0);
  if (isEmpty(readMessage(checked)) && mediaIn([checked]).length === 0)
    throw invalidField('content', 'is missing');
  return {
    request,
    message: checked,
    isRoleAssumed: !role && !isDistilled,
    agent: parse(Name, id('agent') ?? defaults.agent ?? AGENT, 'agent'),
  };
}

function idFrom(field: string, value: unknown): unknown {
  if (typeof value === 'number') {
    if (!Number.isSafeInteger(value))
      throw invalidField(field, 'is a number that cannot be kept exactly. Quote it');
    return String(value);
  }
  const damage = typeof value === 'string' ? idDamage(value) : undefined;
  if (damage !== undefined) throw invalidField(field, damage);
  return value;
}

function flagFrom(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return /^(?:true|yes|1)$/i.test(value) ? true : /^(?:false|no|0)$/i.test(value) ? false : value;
}

/** Facts are read from a user's words, so a role that is there and unclear is never taken for theirs. */
function speakerOf(fields: Fields, isDistilled: boolean): { role: Role | undefined; name: unknown } {
  const { speaker } = fields;
  const name = [fields.name, roleOf(speaker) ? undefined : speaker].find((value) => !isBlank(value));
  const hasRole = 'role' in fields && !(isDistilled && isBlank(fields.role));
  const role = hasRole ? roleOf(fields.role) : (roleOf(speaker) ?? roleOf(fields.type));
  if (hasRole && !role)
    throw invalidField('role', 'must be user, assistant, system or tool, or a usual word for one');
  return { role, name };
}

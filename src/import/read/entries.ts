import { Name } from '../../contract/common.js';
import { RememberRequest } from '../../contract/memories.js';
import { parse } from '../../contract/parse.js';
import type { MemoryRetention } from '../../domain/retention.js';
import { messagesOf, utterancesIn } from '../../masking/messages.js';
import { invalidField, MemveilError } from '../../platform/errors.js';
import { jsonIn } from '../../platform/json.js';
import { itemAt } from '../../platform/lists.js';
import type { Entry } from '../entry.js';
import { positionOf, reasonOf, type Problem } from '../report.js';
import type { Dates } from './dates.js';
import { flagFrom, isBlank, type FieldName, type Fields } from './fields.js';
import type { MessageItem } from './item.js';
import { speakerOf } from './speaker.js';
import { idDamage } from './table.js';

/** Values for the fields that a row lacks. */
export interface Defaults {
  user?: string | undefined;
  session?: string | undefined;
  agent?: string | undefined;
  retention?: MemoryRetention | undefined;
}

const AGENT = 'import';

/** Checks a row as the API would check a request, so that one bad row seldom fails its batch. */
export function entryOf(item: MessageItem, defaults: Defaults, dates: Dates): Entry | Problem {
  const position = positionOf(item);
  if ('fault' in item) return { ...position, reason: item.fault };
  try {
    return { position, ...read(item.fields, item.line, defaults, dates) };
  } catch (error) {
    if (error instanceof MemveilError) return { ...position, reason: reasonOf(error) };
    throw error;
  }
}

function read(fields: Fields, line: number, defaults: Defaults, dates: Dates): Omit<Entry, 'position'> {
  const given = (field: FieldName): unknown => (isBlank(fields[field]) ? undefined : fields[field]);
  const id = (field: FieldName): unknown => idFrom(field, given(field));
  // In a table, lists and objects are written as JSON.
  const structure = (field: FieldName): unknown => {
    const value = given(field);
    return typeof value === 'string' ? (jsonIn(value) ?? value) : value;
  };
  const time = (field: string, ...values: unknown[]): string | undefined => {
    const written = values.filter((value) => value !== undefined);
    return written.length === 0 ? undefined : dates.readField(field, written.map(String).join(' '), line);
  };

  const userId = id('userId') ?? defaults.user;
  if (userId === undefined)
    throw invalidField('userId', 'is missing. Name the user in the file, or with --user');
  // A `memory` field comes from mem0. It is a lasting note, not a chat message.
  const isMem0 = given('content') === undefined && given('memory') !== undefined;
  const content = given('content') ?? given('memory') ?? null;
  const tags = structure('tags');
  const { role, name } = speakerOf(fields, isMem0);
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
      kind: given('kind') ?? (isMem0 ? 'note' : undefined),
      retention: given('retention') ?? defaults.retention ?? (isMem0 ? 'decision' : undefined),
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
  const { utterances, unstored } = utterancesIn(checked);
  if (utterances.length + unstored.length === 0) throw invalidField('content', 'is missing');
  return {
    request,
    message: checked,
    isRoleAssumed: !role && !isMem0,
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

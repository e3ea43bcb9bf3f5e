/** The names that other programs give to a message's parts, each as `plainName` leaves it. */
import type { Role } from '../../domain/roles.js';
import { listOfAll } from '../../language/languages.js';
import { plainName } from './table.js';

/** Where a row has two names of one field, the earlier counts. Each language's `importWords` come after these. */
const COLUMN_NAMES = {
  userId: 'userid customerid clientid useridentifier uid user customer client',
  sessionId: 'sessionid conversationid threadid chatid dialogid runid session conversation thread chat',
  sourceId: 'sourceid messageid msgid id uuid',
  content: 'content text message messagetext messagecontent body msg utterance value',
  memory: 'memory',
  role: 'role',
  senderType: 'authorrole senderrole sendertype',
  roleType: 'roletype',
  botId: 'botid',
  isBot: 'isbot',
  subtype: 'subtype',
  speaker: 'sender author speaker from',
  type: 'type',
  name: 'name username sendername authorname speakername',
  at: 'at timestamp createdat sentat datetime createtime created ts',
  date: 'date',
  time: 'time',
  expiresAt: 'expiresat expirationdate',
  agent: 'agentid',
  kind: 'kind',
  retention: 'retention',
  private: 'private',
  tags: 'tags categories',
  metadata: 'metadata',
  tool_calls: 'toolcalls',
  tool_call_id: 'toolcallid',
  function_call: 'functioncall',
  refusal: 'refusal',
} as const;

export type FieldName = keyof typeof COLUMN_NAMES;
export type Fields = Partial<Record<FieldName, unknown>>;

const FIELDS = new Map(
  Object.entries(COLUMN_NAMES).flatMap(([field, names]) =>
    [...names.split(' '), ...listOfAll(({ importWords }) => importWords?.columns[field])].map(
      (name, rank) => [name, { field: field as FieldName, rank }] as const,
    ),
  ),
);

const ROLE_WORDS: Record<Role, string> = {
  user: 'user human customer client visitor',
  assistant: 'assistant ai bot chatbot model gpt agent operator support',
  system: 'system',
  developer: 'developer',
  tool: 'tool',
  function: 'function',
};

const ROLES_BY_WORD = new Map(
  Object.entries(ROLE_WORDS).flatMap(([role, words]) =>
    [...words.split(' '), ...listOfAll(({ importWords }) => importWords?.roles[role as Role])].map((word) => [
      word,
      role as Role,
    ]),
  ),
);

export function roleOf(word: unknown): Role | undefined {
  return typeof word === 'string' ? ROLES_BY_WORD.get(plainName(word)) : undefined;
}

export function fieldNamed(name: string): FieldName | undefined {
  return FIELDS.get(plainName(name))?.field;
}

/** Sorts a row's values into fields. `onUnread` is told the name of each that field that has a value and is not read. */
export function fieldsOf(
  entries: Iterable<readonly [string, unknown]>,
  onUnread: (name: string) => void,
): Fields {
  const taken = new Map<FieldName, { name: string; rank: number; value: unknown }>();
  for (const [name, value] of entries) {
    const known = FIELDS.get(plainName(name));
    const rival = known && taken.get(known.field);
    const wins = known && (!rival || known.rank < rival.rank);
    if (wins) taken.set(known.field, { name, value, rank: known.rank });
    const loser = wins ? rival : { name, value };
    if (loser && !isBlank(loser.value)) onUnread(loser.name);
  }
  return Object.fromEntries([...taken].map(([field, { value }]) => [field, value]));
}

/** Whether an object has a text of its own, and so is a message. */
export function hasText(row: Record<string, unknown>): boolean {
  const { content, memory } = fieldsOf(Object.entries(row), () => {});
  return !isBlank(content ?? memory);
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** Reads a flag as a table writes it. Any other value is returned as it is. */
export function flagFrom(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return /^(?:true|yes|1)$/i.test(value) ? true : /^(?:false|no|0)$/i.test(value) ? false : value;
}

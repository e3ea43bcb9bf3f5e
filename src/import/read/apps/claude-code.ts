/** Reads a transcript of Claude Code. Most of its `user` lines are written by the program, and not by the person. */
import { LIMITS } from '../../../domain/limits.js';
import { isObject } from '../../../platform/json.js';
import type { JsonItem } from '../../../platform/text-source.js';
import { roleOf, type Fields } from '../fields.js';
import type { Item, LeftOut } from '../item.js';
import { rowOf, wordsIn, type Words } from './words.js';

type Node = Record<string, unknown>;

/** A transcript may open with many lines of bookkeeping. */
const OPENING_LINES = 100;

/** The tags around what the program, a command, a hook or an editor adds to the person's message. */
const TAGS = String.raw`system-reminder|(?:local-)?command-[a-z]+|bash-(?:input|stdout|stderr|notification)|ide_[a-z_]+|task-notification|(?:teammate|cross-session)-message|[a-z-]{1,30}-hook`;
/** At the start of a line, a tag that is never closed runs to the end. Within a sentence, it is the person's own word. */
const INSERTED_LINES = new RegExp(String.raw`^[ \t]*<(${TAGS})(?:\s[^<>]*)?>[^]*?(?:</\1>|(?![^]))`, 'gm');
const INSERTED_WORDS = new RegExp(String.raw`<(${TAGS})>(?:(?!<(?:${TAGS})>)[^])*?</\1>`, 'g');
const NOTICE =
  /^\s*(?:\[Request interrupted by user[^\]]*\]|(?:Caveat: The messages below were generated|This session is being continued from a previous conversation)[^]*)/;
/** These tags are around the person's own note. */
const NOTE_TAG = /<\/?user-memory-input>/g;

export function isTranscript(lines: Iterable<JsonItem>): boolean {
  let count = 0;
  for (const { value } of lines) {
    if (isObject(value) && isTranscriptLine(value)) return true;
    if (++count === OPENING_LINES) break;
  }
  return false;
}

function isTranscriptLine(line: Node): boolean {
  const { type, message } = line;
  if (isSide(type)) return isObject(message) && 'role' in message && ('uuid' in line || 'sessionId' in line);
  return (
    type === 'file-history-snapshot' ||
    type === 'queue-operation' ||
    (type === 'summary' && 'leafUuid' in line)
  );
}

function isSide(word: unknown): boolean {
  return ['user', 'assistant'].includes(roleOf(word) ?? '');
}

/** A new type of line is taken for bookkeeping, unless it holds a message that would then be lost unnoticed. */
function isUnderstood({ type, message }: Node): boolean {
  return (
    typeof type === 'string' && (roleOf(type) !== undefined || !isObject(message) || !isSide(message['role']))
  );
}

interface Turn {
  line: number;
  words: Words;
  fields: Fields;
  /** The id that all the lines of one reply share. */
  replyId: unknown;
}

/** Each block of a reply has a line of its own, and tools' results may stand between them. They become one message. */
export function* transcriptItems(lines: Iterable<JsonItem>): Iterable<Item> {
  const itemOf = ({ line, words, fields }: Turn): Item => ({ line, ...rowOf(words, fields) });
  let open: Turn | undefined;
  for (const { line, value } of lines) {
    if (!isObject(value) || !isUnderstood(value)) {
      yield {
        line,
        fault:
          value === undefined
            ? 'it is not valid JSON'
            : 'it has no type that a line of a Claude Code transcript has',
      };
      continue;
    }
    const turn = turnOf(line, value);
    if (typeof turn === 'string') yield { line, leftOut: turn };
    else if (turn.words.text === '') yield itemOf(turn);
    else if (open && continues(open, turn)) open.words = joined(open.words, turn.words);
    else {
      if (open) yield itemOf(open);
      open = turn;
    }
  }
  if (open) yield itemOf(open);
}

function continues(open: Turn, next: Turn): boolean {
  return (
    typeof next.replyId === 'string' &&
    next.replyId === open.replyId &&
    next.fields.sessionId === open.fields.sessionId &&
    open.words.text.length + next.words.text.length < LIMITS.textLength
  );
}

/** A line may also repeat the reply as far as it has come, or repeat the line before. */
function joined(first: Words, next: Words): Words {
  const rest = first.rest ?? next.rest;
  if (next.text.startsWith(first.text)) return { text: next.text, rest };
  return { text: first.text.endsWith(`\n${next.text}`) ? first.text : `${first.text}\n${next.text}`, rest };
}

function turnOf(line: number, entry: Node): Turn | LeftOut {
  if (entry['isSidechain']) return 'subagent message';
  const message = messageOf(entry);
  if (!message || isFromProgram(entry) || message['model'] === '<synthetic>') return 'system message';
  const { role, content, id } = message;
  const isReply = roleOf(entry['type']) === 'assistant';
  return {
    line,
    words: wordsIn(content, isReply ? (text) => text : typedText),
    replyId: isReply ? id : undefined,
    fields: {
      userId: entry['userId'] ?? entry['user_id'],
      sessionId: entry['sessionId'] ?? entry['session_id'],
      sourceId: entry['uuid'],
      at: entry['timestamp'],
      role: role ?? entry['type'],
      type: entry['type'],
    },
  };
}

function messageOf({ type, message, attachment }: Node): Node | undefined {
  if (isSide(type)) return isObject(message) ? message : { content: message };
  // What the person types while the assistant is at work is saved as an attachment.
  const isQueued =
    isObject(attachment) &&
    attachment['type'] === 'queued_command' &&
    (attachment['commandMode'] ?? 'prompt') === 'prompt' &&
    !isFromProgram(attachment);
  return isQueued ? { role: 'user', content: attachment['prompt'] } : undefined;
}

function isFromProgram({
  isMeta,
  isCompactSummary,
  isVisibleInTranscriptOnly,
  isApiErrorMessage,
  origin,
}: Node): boolean {
  return (
    [isMeta, isCompactSummary, isVisibleInTranscriptOnly, isApiErrorMessage].some(Boolean) ||
    (isObject(origin) && (origin['kind'] ?? 'human') !== 'human')
  );
}

function typedText(text: string): string {
  return text
    .replace(INSERTED_LINES, '')
    .replace(INSERTED_WORDS, '')
    .replace(NOTICE, '')
    .replace(NOTE_TAG, '');
}

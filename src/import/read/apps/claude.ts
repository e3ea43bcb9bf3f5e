/** Reads a conversation of Claude's data export. Anthropic does not document the format. */
import { isObject } from '../../../platform/json.js';
import { fieldsOf } from '../fields.js';
import type { Found } from '../item.js';
import { shownBranch } from './branch.js';
import { isFilledList, rowOf, wordsIn, type Words } from './words.js';

type Node = Record<string, unknown>;
type Conversation = Node & { chat_messages: unknown[] };

/** The export writes this in place of a tool's block. */
const PLACEHOLDER = /(?:```\n)?This block is not supported on your current device yet\.(?:\n```)?/g;
/** Older replies have their thinking within the text. */
const THINKING = /<antThinking>[^]*?(?:<\/antThinking>|$)/gi;

export function isClaudeConversation(object: Node): object is Conversation {
  return Array.isArray(object['chat_messages']);
}

export function* claudeItems(conversation: Conversation): Iterable<Found> {
  const { chat_messages: listed, account, current_leaf_message_uuid: leaf } = conversation;
  const messages = listed.filter(isObject);
  const branch = branchOf(messages, leaf);
  const owner = isObject(account) && typeof account['uuid'] === 'string' ? account['uuid'] : undefined;
  const sessionId = conversation['uuid'] ?? conversation['id'];
  let time = conversation['created_at'];
  for (const message of branch) {
    const { sourceId, role, speaker, at } = fieldsOf(Object.entries(message), () => {});
    time = at ?? time;
    // The sender is given as the role, so that an unknown one is rejected and not taken for a user's name.
    const fields = { sessionId, sourceId, role: speaker ?? role, at: time };
    yield { ...rowOf(wordsOf(message), fields), account: owner };
  }
  for (let i = branch.length; i < messages.length; i++) yield { leftOut: 'replaced message' };
  for (let i = messages.length; i < listed.length; i++) yield { fault: 'it is not a JSON object' };
}

/**
 * A first message's parent is an id that no message has, and an edited first message is a second such root. But a reply
 * is never a root. So if one looks like it, the export lacks links, and an unlinked message follows the one before it.
 */
function branchOf(messages: Node[], leaf: unknown): Node[] {
  const ids = messages.map(({ uuid }, i) => uuid ?? i);
  const known = new Set<unknown>(ids);
  if (known.size < messages.length) return messages;
  const isLinked = (message: Node): boolean => known.has(message['parent_message_uuid']);
  const lacksLinks = messages.some((message) => message['sender'] === 'assistant' && !isLinked(message));
  const nodes = messages.map((message, i) => {
    const { parent_message_uuid: parent, created_at: written } = message;
    const follows = !isLinked(message) && (lacksLinks || parent === undefined);
    return { message, id: ids[i], parent: follows ? ids[i - 1] : parent, time: Date.parse(String(written)) };
  });
  return shownBranch(nodes, leaf).map(({ message }) => message);
}

/** `text` runs the thinking and the answer together, so it counts only where the blocks hold nothing at all. */
function wordsOf({ content, text, sender, attachments, files, files_v2 }: Node): Words {
  const clean = (block: string): string =>
    sender === 'assistant' ? block.replace(PLACEHOLDER, '').replace(THINKING, '') : block;
  const blocks = wordsIn(content, clean);
  if (blocks.fault !== undefined) return blocks;
  const words =
    blocks.text !== '' || (blocks.rest && blocks.rest !== 'media message') ? blocks : wordsIn(text, clean);
  const hasFiles = [attachments, files, files_v2].some(isFilledList);
  return { text: words.text, rest: words.rest ?? blocks.rest ?? (hasFiles ? 'media message' : undefined) };
}

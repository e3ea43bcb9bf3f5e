import { readMessage } from '../../../chat/read-message.js';
import type { Fields } from '../fields.js';
import type { Found, LeftOut } from '../item.js';

/** What a message's author said, and the kind of whatever else the message holds. */
export interface Words {
  text: string;
  rest: LeftOut | undefined;
  fault?: string;
}

/** The reader of messages calls itself for each level. */
const DEEPEST = 200;

/** Reads a string, or Anthropic's content blocks. `clean` removes the text that the app itself put into a block. */
export function wordsIn(content: unknown, clean: (text: string) => string): Words {
  if (isDeeperThan(DEEPEST, content))
    return { text: '', rest: undefined, fault: `content: is nested over ${DEEPEST} levels deep` };
  const { parts, media } = readMessage({ content }, 'user');
  const written = parts.flatMap(({ use, value }) =>
    use === 'speech' && typeof value === 'string' ? value : [],
  );
  const said = written.map(clean);
  const uses = new Set(parts.map(({ use }) => use));
  const kinds: [boolean, LeftOut][] = [
    [uses.has('call') || uses.has('result'), 'tool message'],
    [uses.has('thinking'), 'thought'],
    [media.length > 0, 'media message'],
    [said.some((text, i) => text !== written[i]), 'system message'],
  ];
  return {
    text: said
      .map((text) => text.trim())
      .filter(Boolean)
      .join('\n'),
    rest: kinds.find(([isThere]) => isThere)?.[1],
  };
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** The row that holds these words. A message with no words is left out, under the kind of what it holds instead. */
export function rowOf({ text, rest, fault }: Words, fields: Fields): Found {
  if (fault !== undefined) return { fault };
  if (text === '') return { leftOut: rest ?? 'empty message' };
  return { fields: { ...fields, content: text }, isShortened: rest !== undefined };
}

export function isFilledList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0;
}

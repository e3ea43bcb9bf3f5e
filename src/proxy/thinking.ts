/**
 * Providers sign a model's thinking, and refuse it if it comes back changed. Thinking that a provider wrote from a masked
 * prompt needs no masking, so the cache remembers a keyed hash of it.
 */
import type { Part } from '../chat/part.js';
import type { ReadMessage } from '../chat/read-message.js';
import type { Blind } from '../domain/brands.js';
import { ifDown } from '../platform/errors.js';
import { DAY } from '../platform/time.js';
import type { Services } from '../services.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Exchange } from './format.js';

const keyOf = ({ cipher }: OpenSpace, thinking: string): Blind => cipher.blind('thinking', thinking);
const thinkingIn = ({ use, value }: Part): string | undefined =>
  use === 'thinking' && typeof value === 'string' && value !== '' ? value : undefined;

export async function noteThinking(
  { stores }: Services,
  space: OpenSpace | null,
  thinking: string,
): Promise<void> {
  if (!space) return;
  const key = keyOf(space, thinking);
  await stores.cache.set(space, key, space.cipher.seal(key, {}), DAY).catch(ifDown(undefined));
}

export async function noteThinkingIn({ parts }: ReadMessage, exchange: Exchange): Promise<void> {
  for (const thinking of parts.flatMap((part) => thinkingIn(part) ?? []))
    await exchange.noteThinking(thinking);
}

export function hasThinking({ parts }: ReadMessage): boolean {
  return parts.some((part) => thinkingIn(part) !== undefined);
}

/** Leaves the thinking that came through the proxy out of what is masked. */
export async function exceptOwnThinking<Read extends ReadMessage>(
  { stores }: Services,
  space: OpenSpace,
  read: Read,
): Promise<Read> {
  const isOwn = await Promise.all(
    read.parts.map(async (part) => {
      const thinking = thinkingIn(part);
      return (
        thinking !== undefined &&
        (await stores.cache.get(space.id, keyOf(space, thinking)).catch(ifDown(null))) !== null
      );
    }),
  );
  return { ...read, parts: read.parts.filter((_, i) => !isOwn[i]) };
}

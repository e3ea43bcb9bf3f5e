import type { MaskedText } from '../domain/brands.js';
import { SPECIAL_CATEGORIES, type SpecialCategory } from '../domain/categories.js';
import type { MemoryBody } from '../domain/records.js';
import { isSmallTalk } from '../language/small-talk.js';
import { categorise } from '../models/categories.js';
import { isOutage, MemveilError } from '../platform/errors.js';
import { distinct, itemAt } from '../platform/lists.js';
import type { Policy } from '../policy/policy.js';
import type { Services } from '../services.js';
import { passagesOf, vectorCount } from '../vault/passages.js';
import type { EncodedPassages } from './apply-heads.js';

/** The passages that the memory's vectors would be made from, even if it gets no vectors. */
export function passagesToRead({ body }: { body: MemoryBody }): MaskedText[] {
  return isSmallTalk(body.text) ? [] : passagesOf(body.text, vectorCount(body));
}

/**
 * The special categories that each text reveals in any of its passages. Without the encoder, none are
 * detected, and the write is refused if the policy restricts any category. Adds the passages' vectors to
 * `encoded`.
 */
export async function readCategories(
  { encoder }: Services,
  policy: Policy,
  passages: readonly (readonly MaskedText[])[],
  encoded: EncodedPassages = new Map(),
): Promise<SpecialCategory[][]> {
  const revealed = new Map<MaskedText, SpecialCategory[]>();
  try {
    if (!encoder) throw new MemveilError('unavailable', 'This set-up has no model.');
    const texts = distinct(passages.flat());
    for (const [i, { categories, vector }] of (await categorise(encoder, texts)).entries()) {
      revealed.set(itemAt(texts, i), categories);
      encoded.set(itemAt(texts, i), vector);
    }
  } catch (error) {
    if (!isOutage(error)) throw error;
    if (policy.categories.size === 0) return passages.map(() => []);
    throw new MemveilError(
      'unavailable',
      `Nothing was stored. The policy restricts special categories, and detecting them needs the encoder. ${error.message}`,
    );
  }
  return passages.map((own) => {
    const found = own.flatMap((text) => revealed.get(text) ?? []);
    return SPECIAL_CATEGORIES.filter((category) => found.includes(category));
  });
}

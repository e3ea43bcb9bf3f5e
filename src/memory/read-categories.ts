import type { MaskedText } from '../domain/brands.js';
import { SPECIAL_CATEGORIES, type SpecialCategory } from '../domain/categories.js';
import { MemveilError } from '../domain/errors.js';
import type { MemoryBody } from '../domain/records.js';
import { categoriesIn } from '../models/heads.js';
import { passagesOf, vectorCount } from '../vault/passages.js';
import type { Policy } from '../vault/policy/policy.js';
import { encodeOnce, type EncodedPassages } from './apply-heads.js';
import type { MemoryParts } from './parts.js';
import { isSmallTalk } from './retention-class.js';

/** Those of its vectors, even if it gets none. */
export function passagesToRead({ body }: { body: MemoryBody }): MaskedText[] {
  return isSmallTalk(body.text) ? [] : passagesOf(body.text, vectorCount(body));
}

/**
 * The special categories that each text reveals in any of its passages. Without the encoder none are seen, so a
 * policy that restricts any of them then refuses the write.
 */
export async function readCategories(
  { encoder, heads }: MemoryParts,
  policy: Policy,
  passages: readonly (readonly MaskedText[])[],
  encoded: EncodedPassages = new Map(),
): Promise<SpecialCategory[][]> {
  try {
    if (!encoder) throw new MemveilError('unavailable', 'This set-up has no model.');
    await encodeOnce(encoder, passages.flat(), encoded);
  } catch (error) {
    if (!(error instanceof MemveilError && error.code === 'unavailable')) throw error;
    if (policy.categories.size === 0) return passages.map(() => []);
    throw new MemveilError(
      'unavailable',
      `The policy restricts special categories, which only the encoder can tell, so nothing was stored. ${error.message}`,
    );
  }
  return passages.map((own) => {
    const found = own.flatMap((text) => categoriesIn(heads, encoded.get(text)!));
    return SPECIAL_CATEGORIES.filter((category) => found.includes(category));
  });
}

/** Detects the special categories that a text reveals, with a head on the text's token states. */
import type { MaskedText } from '../domain/brands.js';
import { SPECIAL_CATEGORIES, type SpecialCategory } from '../domain/categories.js';
import { builtFile } from '../platform/built-file.js';
import { itemAt } from '../platform/lists.js';
import type { HeadEncoder } from './embedder.js';
import { softmax } from './heads.js';

/** The head's output columns, read from the first token's row. Retrain the head after a change here. */
export const CATEGORY_KINDS = [...SPECIAL_CATEGORIES, 'none'] as const;
export type CategoryKind = (typeof CATEGORY_KINDS)[number];

/**
 * A text has a category only if the probability of any category reaches `least`. It then gets each category whose
 * probability is at least `share` of the highest.
 */
const THRESHOLDS = { least: 0.5, share: 0.5 };

/** Returns each text's categories, and its vector from the same encoder pass. */
export async function categorise(
  encoder: HeadEncoder,
  texts: readonly MaskedText[],
  { urgent = false, head = builtFile('models/trained/categories.onnx') } = {},
): Promise<{ categories: SpecialCategory[]; vector: Float32Array }[]> {
  const passes = await encoder.readTokens(texts, { head, urgent, asEmbedded: true });
  return passes.map(({ logits, vector }) => ({
    categories: categoriesBy(softmax(itemAt(logits, 0))),
    vector,
  }));
}

function categoriesBy(odds: Float32Array): SpecialCategory[] {
  if (1 - itemAt(odds, CATEGORY_KINDS.indexOf('none')) < THRESHOLDS.least) return [];
  const highest = Math.max(...odds.subarray(0, SPECIAL_CATEGORIES.length));
  return SPECIAL_CATEGORIES.filter((_, i) => itemAt(odds, i) >= THRESHOLDS.share * highest);
}

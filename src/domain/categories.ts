/** The special categories of GDPR article 9 and of 152-FZ article 10 that a statement can reveal. */
export const SPECIAL_CATEGORIES = [
  'health',
  'religion',
  'politics',
  'sexuality',
  'ethnicity',
  'union',
] as const;
export type SpecialCategory = (typeof SPECIAL_CATEGORIES)[number];

/** What a tenant does with the records of a category. */
export interface CategoryRule {
  refused: boolean;
  /** The longest time that the records are kept, in milliseconds. */
  lifetime: number;
  /** Whether the records may be sent to a remote embedder or LLM. */
  remote: boolean;
}

const KEEP: CategoryRule = { refused: false, lifetime: Infinity, remote: true };

/** Combines the rules of several categories, taking the strictest value of each field. */
export function ruleFor(
  rules: ReadonlyMap<SpecialCategory, CategoryRule>,
  categories: readonly SpecialCategory[],
): CategoryRule {
  const own = categories.map((category) => rules.get(category) ?? KEEP);
  return {
    refused: own.some(({ refused }) => refused),
    lifetime: Math.min(...own.map(({ lifetime }) => lifetime)),
    remote: own.every(({ remote }) => remote),
  };
}

/** The categories that a fact has by its predicate alone. */
export function categoriesOfPredicate(predicate: string): SpecialCategory[] {
  return predicate === 'allergic_to' || predicate === 'access_need' ? ['health'] : [];
}

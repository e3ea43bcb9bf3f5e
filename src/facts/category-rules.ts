import { categoriesOfPredicate, ruleFor } from '../domain/categories.js';
import { predicateName } from '../domain/predicates.js';
import { invalidField } from '../platform/errors.js';
import { distinct, itemAt } from '../platform/lists.js';
import { earlier } from '../platform/time.js';
import type { Policy } from '../policy/policy.js';
import type { Services } from '../services.js';
import { readCategories } from '../understanding/read-categories.js';
import { composeMasked } from '../vault/passages.js';
import type { Statement } from './statements.js';

/** Detects the special categories of stated facts, and applies the policy's refusals and lifetimes. */
export async function applyCategoryRules(
  services: Services,
  policy: Policy,
  statements: readonly Statement[],
): Promise<Statement[]> {
  // The head was trained on what people say of themselves, so each fact is phrased that way.
  const sentences = statements.map(({ predicate, value }) => [
    composeMasked(`My ${predicate.replaceAll('_', ' ')} is ${value}`),
  ]);
  const revealed = await readCategories(services, policy, sentences);
  return statements.map((statement, i) => {
    const { predicate, keepUntil, at } = statement;
    const categories = distinct([...itemAt(revealed, i), ...categoriesOfPredicate(predicateName(predicate))]);
    const { refused, lifetime } = ruleFor(policy.categories, categories);
    if (refused)
      throw invalidField(
        `facts[${i}]`,
        `belongs to a special category that the policy refuses: ${categories.join(', ')}`,
      );
    return {
      ...statement,
      categories,
      keepUntil: lifetime < Infinity ? earlier(keepUntil, at + lifetime) : keepUntil,
    };
  });
}

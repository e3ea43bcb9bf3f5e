import { z } from 'zod';
import { filledText, listOf, TypeName } from '../contract/common.js';
import { ACTIONS } from '../detect/detection-policy.js';
import { ValueFinder } from '../detect/known-values/value-finder.js';
import { predicateName } from '../domain/predicates.js';
import { Phrases } from '../language/phrases.js';
import { invalidField } from '../platform/errors.js';
import { distinct } from '../platform/lists.js';
import { CategoryRules, compileCategories } from './categories.js';
import { customPattern } from './custom-pattern.js';
import { DEFAULT_POLICY, type Policy } from './policy.js';
import { compileRetention, RetentionRules } from './retention.js';
import { compileTeamwork, TeamworkRules } from './teamwork.js';

const Action = z.preprocess(
  (action) => (typeof action === 'string' ? action.toLowerCase().replace('tokenize', 'tokenise') : action),
  z.enum(ACTIONS),
);

const NOT_A_SHARE = 'must be a number from 0 to 1, such as 0.8';
const Share = z
  .string()
  .regex(/^(?:0?\.\d+|0|1(?:\.0+)?)$/, NOT_A_SHARE)
  .transform(Number);

const Example = filledText(300).regex(/^[^{}]*\{[^{}]*[\p{L}\p{N}][^{}]*\}[^{}]*$/u, {
  error: 'must have its value in braces, once: "My tier is {Gold}"',
});

const CustomPredicate = z.strictObject({
  values: z.enum(['single', 'many']),
  description: z.string().optional(),
  cues: listOf(filledText(100), 0, 50).optional(),
  examples: listOf(Example, 0, 20).optional(),
});

/** A tenant's entry in the policy file. */
export const PolicyEntry = z.strictObject({
  predicates: z.record(z.string(), CustomPredicate).optional(),
  minConfidence: Share.optional(),
  standing: listOf(filledText(100), 0, 50).optional(),
  retention: RetentionRules.optional(),
  categories: CategoryRules.optional(),
  ...TeamworkRules.shape,
  types: z.record(z.string(), Action).optional(),
  media: z.enum(['pass', 'refuse']).optional(),
  allow: listOf(filledText(500), 0, 10_000).optional(),
  patterns: listOf(z.strictObject({ type: TypeName, pattern: filledText(1000) }), 0, 50).optional(),
});
export type PolicyEntry = z.infer<typeof PolicyEntry>;

type Layers = readonly { path: string; rules: PolicyEntry }[];

/**
 * Merges policy entries. Later layers add to earlier ones. `path` locates a layer in the file, for error messages.
 */
export function compilePolicy(layers: Layers): Policy {
  const actions = new Map(DEFAULT_POLICY.actions);
  const recognizers = layers.flatMap(({ path, rules: { patterns = [], types = {} } }) => {
    for (const { type } of patterns) if (!actions.has(type)) actions.set(type, 'tokenise');
    for (const [name, action] of Object.entries(types)) {
      const type = name.toUpperCase();
      if (!actions.has(type))
        throw invalidField(`${path}.types.${name}`, `is not one of: ${[...actions.keys()].join(', ')}`);
      if (type === 'SECRET' && action === 'keep')
        throw invalidField(`${path}.types.${name}`, 'secrets are never kept');
      actions.set(type, action);
    }

    return patterns.map(({ type, pattern }, index) => {
      try {
        return customPattern(type, pattern);
      } catch (error) {
        const reason = error instanceof Error ? error.message : 'unknown error';
        throw invalidField(
          `${path}.patterns[${index}].pattern`,
          error instanceof RangeError ? reason : `${reason}. RE2 has no look-around and no back-references`,
        );
      }
    });
  });
  const custom = layers.flatMap(({ rules }) =>
    Object.entries(rules.predicates ?? {}).map(([name, predicate]) => ({
      name: predicateName(name),
      ...predicate,
    })),
  );
  const predicates = new Map(DEFAULT_POLICY.predicates);
  for (const { name, values, description = '' } of custom)
    predicates.set(name, { single: values === 'single', description });
  return {
    ...compileRetention(layers.map(({ rules }) => rules.retention ?? {})),
    ...compileTeamwork(layers.map(({ rules }) => rules)),
    actions,
    allowed: allowing(layers.flatMap(({ rules }) => rules.allow ?? [])),
    refusesMedia: layers.flatMap(({ rules }) => rules.media ?? []).at(-1) === 'refuse',
    categories: compileCategories(layers.map(({ rules }) => rules.categories ?? {})),
    recognizers,
    predicates,
    predicateExamples: custom.flatMap(({ name, examples = [] }) =>
      examples.map((example) => ({
        predicate: name,
        text: example.replace(/[{}]/g, ''),
        start: example.indexOf('{'),
        end: example.indexOf('}') - 1,
      })),
    ),
    minConfidence:
      layers.flatMap(({ rules }) => rules.minConfidence ?? []).at(-1) ?? DEFAULT_POLICY.minConfidence,
    standing: standingIn(layers, predicates),
    predicateCues: new Phrases(custom.map(({ name, cues = [] }) => [name, cues])),
  };
}

/** Finds these values in any letter case or number format. */
export function allowing(values: readonly string[], { asCut = false } = {}): ValueFinder {
  const finder = new ValueFinder();
  for (const value of values)
    finder.add(/^[+(\d][\d ().-]+$/.test(value) ? 'PHONE' : 'ID', value, { evenEveryday: true, asCut });
  return finder;
}

/** The last `standing` list replaces all earlier lists, so a tenant can also choose an empty list. */
function standingIn(layers: Layers, predicates: Policy['predicates']): readonly string[] {
  const layer = layers.findLast(({ rules }) => rules.standing);
  if (!layer?.rules.standing) return DEFAULT_POLICY.standing;
  const names = layer.rules.standing.map(predicateName);
  const unknown = names.findIndex((name) => !predicates.has(name));
  if (unknown >= 0)
    throw invalidField(
      `${layer.path}.standing[${unknown}]`,
      'is no known predicate. Declare it under "predicates"',
    );
  return distinct(names);
}

import type { DetectionPolicy } from '../detect/detection-policy.js';
import { ValueFinder } from '../detect/known-values/value-finder.js';
import type { CategoryRule, SpecialCategory } from '../domain/categories.js';
import { PII_TYPES, type Range } from '../domain/pii.js';
import { PREDICATES } from '../domain/predicates.js';
import type { ConflictRule } from '../domain/records.js';
import { DEFAULT_LIFETIMES, type Lifetimes, type MemoryRetention } from '../domain/retention.js';
import { Phrases } from '../language/phrases.js';

/** What one tenant wants masked, which predicates it has, and how long it keeps things. */
export interface Policy extends DetectionPolicy {
  /** What is done with each special category that is not simply kept. */
  categories: ReadonlyMap<SpecialCategory, CategoryRule>;
  /** The known predicates, with the tenant's own. */
  predicates: ReadonlyMap<string, { single: boolean; description: string }>;
  /** How a question asks for the tenant's own. */
  predicateCues: Phrases<string>;
  /** Sentences that state the tenant's own, each with the place of its value. */
  predicateExamples: readonly PredicateExample[];
  /** A fact that is read from a message with less confidence is not stored. */
  minConfidence: number;
  /** The predicates that are in every context, the most important first. */
  standing: readonly string[];
  lifetimes: Lifetimes;
  /** The classes whose sessions leave a summary when they age out. */
  summarised: ReadonlySet<MemoryRetention>;
  /** The teams whose disputes a rule settles. */
  conflicts: ReadonlyMap<string, Conflicts>;
  /** When a space is consolidated unasked: once so many episodes wait, or the first of them has waited so long. */
  consolidation: { afterEpisodes?: number | undefined; every?: number | undefined };
}

export interface PredicateExample extends Range {
  predicate: string;
  text: string;
}

export interface Conflicts {
  rule: ConflictRule;
  /** The most trusted agent first. */
  trusted: readonly string[];
}

/** An unknown predicate is single-valued. */
export function isSingleValued({ predicates }: Policy, predicate: string): boolean {
  return predicates.get(predicate)?.single ?? true;
}

export type Policies = (tenant: string) => Policy;

export const DEFAULT_POLICY: Policy = {
  actions: new Map(PII_TYPES.map((type) => [type, 'tokenise'])),
  allowed: new ValueFinder(),
  categories: new Map(),
  recognizers: [],
  predicates: new Map(Object.entries(PREDICATES)),
  predicateCues: new Phrases([]),
  predicateExamples: [],
  minConfidence: 0.7,
  standing: [
    'allergic_to',
    'access_need',
    'language',
    'instruction',
    'address_as',
    'contact_channel',
    'name',
  ],
  lifetimes: DEFAULT_LIFETIMES,
  summarised: new Set(['transient']),
  conflicts: new Map(),
  consolidation: {},
};

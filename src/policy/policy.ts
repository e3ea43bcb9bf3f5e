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
  /** A prompt with media, which cannot be masked, is refused and not passed on. */
  refusesMedia: boolean;
  /** The rule for each special category. A category with no entry is kept like any other content. */
  categories: ReadonlyMap<SpecialCategory, CategoryRule>;
  /** The built-in predicates and the tenant's custom predicates. */
  predicates: ReadonlyMap<string, { single: boolean; description: string }>;
  /** Phrases by which a question asks for a custom predicate. */
  predicateCues: Phrases<string>;
  /** Example sentences for the custom predicates, each with the range of its value. */
  predicateExamples: readonly PredicateExample[];
  /** An extracted fact with a lower confidence is not stored. */
  minConfidence: number;
  /** The predicates that are in every context, the most important first. */
  standing: readonly string[];
  lifetimes: Lifetimes;
  /** The retention classes whose sessions leave a summary when they age out. */
  summarised: ReadonlySet<MemoryRetention>;
  /** The rule that settles disputes, by team name. */
  conflicts: ReadonlyMap<string, Conflicts>;
  /**
   * Automatic consolidation runs once `afterEpisodes` episodes wait, or the oldest has waited `every`
   * milliseconds.
   */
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
  refusesMedia: false,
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

import type { Blind } from '../domain/brands.js';
import type { FactRecord } from '../domain/records.js';

/** One subject's facts, indexed by predicate and object, so that a statement need not scan them all. */
export class SubjectFacts {
  readonly #files = new Map<string, Map<string, FactRecord>>();

  constructor(facts: readonly FactRecord[]) {
    for (const fact of facts) this.put(fact);
  }

  /** Adds a fact, or replaces its earlier state. */
  put(fact: FactRecord): void {
    const { predicate, object } = fact.edge;
    for (const name of [keyOf(), keyOf(predicate), keyOf(predicate, object)])
      this.#files.set(name, (this.#files.get(name) ?? new Map<string, FactRecord>()).set(fact.id, fact));
  }

  /** All facts, the facts with this predicate, or the facts with this predicate and object. */
  with(predicate?: Blind, object?: Blind): FactRecord[] {
    return [...(this.#files.get(keyOf(predicate, object))?.values() ?? [])];
  }
}

function keyOf(predicate = '', object = ''): string {
  return `${predicate} ${object}`;
}

import { termsOf } from '../language/terms.js';
import { wordsIn } from '../language/words.js';
import { distinct } from '../platform/lists.js';
import type { Retrieved } from './systems.js';

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)] ?? Number.NaN;
}

/** The first `count` distinct source ids of a reply: its memories' first, then those of its facts' sources. */
export function sourceIdsOf(
  { memories, facts }: Pick<Retrieved, 'memories' | 'facts'>,
  count: number,
): string[] {
  const sources = [...memories, ...facts.flatMap((fact) => fact.sources)];
  return distinct(sources.flatMap(({ sourceId }) => sourceId ?? [])).slice(0, count);
}

export function evidenceRecall(evidence: readonly string[], found: readonly string[]): number {
  return mean(distinct(evidence).map((id) => Number(found.includes(id))));
}

/** Whether a text contains a value as whole words, in any letter case. */
export function containsWords(text: string, value: string): boolean {
  const spaced = (part: string): string =>
    ` ${wordsIn(part)
      .map(({ folded }) => folded)
      .join(' ')} `;
  return spaced(text).includes(spaced(value));
}

/** The share of one text's terms that another has. */
export function overlap(text: string, source: string): number {
  const known = new Set(termsOf(source));
  return mean(termsOf(text).map((term) => Number(known.has(term))));
}

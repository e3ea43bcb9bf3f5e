import { MEMVEIL } from '../domain/access.js';
import type { MaskedText } from '../domain/brands.js';
import { isFact, type MemoryBody, type MemoryRecord, type SourceStub } from '../domain/records.js';
import { bestSentence } from '../language/extract.js';
import { distinct, idsOf } from '../platform/lists.js';
import { toIso, type Instant } from '../platform/time.js';
import { openMemory, stubOf } from '../vault/bodies.js';
import { categoryExpiryOf } from '../vault/categories.js';
import { composeMasked } from '../vault/passages.js';
import type { OpenSpace } from '../vault/spaces.js';
import { valueIdsIn } from '../vault/tokens/masking.js';

/** A sentence of one memory, for a summary or an insight. */
export interface Quote {
  speaker: string;
  text: string;
  source: SourceStub;
  valueIds: string[];
}

/** Empty for a system prompt, and for a memory of a special category that has a limited lifetime. */
export function quoteOf<R extends MemoryRecord>(space: OpenSpace, record: R): (Quote & { record: R })[] {
  const { text: whole, name, role } = openMemory(space, record);
  if (role === 'system' || role === 'developer' || categoryExpiryOf(space, record) !== null) return [];
  const speaker = (name ?? role).replace(/\s+/g, ' ');
  const text = bestSentence(whole).replace(/\s+/g, ' ');
  const valueIds = valueIdsIn([speaker, text], space.values).filter((id) => record.valueIds.includes(id));
  return [{ speaker, text, source: stubOf(space, record, whole), valueIds, record }];
}

export function lineOf({ speaker, text }: Quote): MaskedText {
  return composeMasked(`${speaker}: ${text}`);
}

/** One day, or a range of days, for the heading of a summary or an insight. */
export function daysBetween(first: Instant, last: Instant): string {
  return distinct([first, last].map((at) => toIso(at).slice(0, 10))).join(' to ');
}

/** The body of a summary or an insight, which memveil writes itself. */
export function derivedBody(text: MaskedText, sessionId: string | null): MemoryBody {
  return {
    text,
    role: 'system',
    name: null,
    sessionId,
    sourceId: null,
    agent: MEMVEIL,
    tags: [],
    metadata: {},
  };
}

/**
 * The ids of the memories that a fact came from. Callers do not quote these: the graph keeps a fact current,
 * while a quotation would go stale.
 */
export async function idsThatStatedFacts(
  space: OpenSpace,
  memories: readonly MemoryRecord[],
): Promise<Set<string>> {
  const facts = (await space.records.derivedFrom(idsOf(memories))).filter(isFact);
  return new Set(facts.flatMap(({ sources }) => idsOf(sources)));
}

import { holdsAt, THE_USER } from '../domain/facts.js';
import { isFact, isVisible, type FactRecord } from '../domain/records.js';
import type { Instant } from '../domain/time.js';
import { LANGUAGES } from '../language/languages.js';
import { Phrases } from '../language/phrases.js';
import { termsOf } from '../language/terms.js';
import { wordsIn } from '../language/words.js';
import { entityKey, predicateName } from '../memory/facts/entities.js';
import { openFact } from '../vault/bodies.js';
import type { RouterParts } from './parts.js';
import { orDegraded, type Search } from './search.js';

const PREDICATE_CUES = new Phrases(LANGUAGES.flatMap(({ predicateCues }) => Object.entries(predicateCues)));
const MOST_EDGES = 500;

/** Walks the graph from the user and from whatever the query names, and keeps the facts that it asks about. */
export async function searchFacts(
  parts: RouterParts,
  search: Search,
  validAt: Instant,
): Promise<FactRecord[]> {
  const { space, reader, query } = search;
  const names = query.match(/\[[^\]]{1,40}\]|[\p{L}\p{N}]+/gu)?.slice(0, 40) ?? [];
  const from = [THE_USER, ...names].map((name) => entityKey(space, name));
  const steps = await orDegraded(parts, search, 'graph', () =>
    parts.stores.graph.walk(space.id, { from, depth: 2, validAt, now: reader.now, limit: MOST_EDGES }),
  );
  if (!steps) return [];
  search.searched.add('graph');

  const asked = new Set(PREDICATE_CUES.all(wordsIn(query)).flatMap(({ values }) => values));
  const terms = new Set(termsOf(query));
  const records = await parts.stores.ledger.records.get(
    space.id,
    steps.map(({ id }) => id),
  );
  return records
    .filter(isFact)
    .filter((record) => isVisible(record, reader) && holdsAt(record.edge, validAt))
    .filter((record) => {
      const predicate = predicateName(openFact(space.cipher, record).body.predicate);
      return asked.has(predicate) || termsOf(predicate).some((term) => terms.has(term));
    })
    .slice(0, search.topK);
}

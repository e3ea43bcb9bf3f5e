import type { Blind } from '../../domain/brands.js';
import { holdsAt } from '../../domain/facts.js';
import { factMatches, isFact, isVisible, type FactRecord, type Stored } from '../../domain/records.js';
import { termsOf } from '../../language/terms.js';
import { idsOf } from '../../platform/lists.js';
import type { Instant } from '../../platform/time.js';
import type { Services } from '../../services.js';
import { openFact } from '../../vault/bodies.js';
import { entityKey, predicateKey } from '../../vault/entity-keys.js';
import { orDegraded } from '../degraded.js';
import type { AnsweringFact } from '../ranking/later-statements.js';
import { answeringFacts, cuedPredicates, rootOf } from './fact-answers.js';
import type { Search } from './search.js';

/** Two steps reach from a person to their dog, and from the dog to its name and breed. */
const DEPTH = 2;
const MOST_EDGES = 300;
const LONGEST_NAME = 3;

/** Walks the graph from the user and the entities that the query names, for facts that answer it. */
export async function searchFacts(
  services: Services,
  search: Search,
  validAt: Instant,
): Promise<(AnsweringFact & { record: Stored<FactRecord> })[]> {
  const { space, reader, question } = search;
  const phrases = phrasesIn(search);
  const named = question.concepts.flatMap(({ spelling, terms }) =>
    spelling === undefined ? [] : [spelling, ...terms],
  );
  const from = [rootOf(space), ...named, ...phrases].map((name) => entityKey(space, name));

  const steps = await orDegraded(services, search, 'graph', async () => {
    const walk = (predicates?: Blind[]) =>
      services.stores.graph.after(search.lagNoted).walk(space.id, {
        from,
        predicates,
        depth: DEPTH,
        validAt,
        now: reader.now,
        limit: MOST_EDGES,
      });
    const near = await walk();
    if (near.length < MOST_EDGES) return near;
    // In a large graph, the wanted fact may lie beyond the limit. So a second walk looks for its predicate.
    return [
      ...(await walk(
        [...cuedPredicates(question, space.policy).keys(), ...phrases].map((name) =>
          predicateKey(space, name),
        ),
      )),
      ...near,
    ];
  });
  if (!steps) return [];
  search.searched.add('graph');

  const records = await space.records.get(idsOf(steps));
  const known = records
    .filter(isFact)
    .filter((record) => isVisible(record, reader) && holdsAt(record.edge, validAt));
  const facts = answeringFacts(
    question,
    known.map((record) => ({ ...openFact(space, record), record })),
    space,
  );
  // The filter comes last, because a fact outside the filter may still say whom the question is about.
  return facts
    .filter(({ record }) => factMatches(record, search.filter))
    .map(({ record, body }) => ({ record, terms: termsOf(body.value) }));
}

/** Possible entity names: each meaningful word of the query, alone and with the words after it. */
function phrasesIn({ question: { words, concepts } }: Search): string[] {
  return concepts.slice(0, 12).flatMap(({ word }) =>
    Array.from({ length: Math.min(LONGEST_NAME, words.length - word) }, (_, more) =>
      words
        .slice(word, word + more + 1)
        .map(({ text }) => text)
        .join(' '),
    ),
  );
}

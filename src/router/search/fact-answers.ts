import type { Blind } from '../../domain/brands.js';
import { THE_TEAM, THE_USER } from '../../domain/facts.js';
import { predicateName } from '../../domain/predicates.js';
import type { FactBody, FactRecord, Stored } from '../../domain/records.js';
import { LANGUAGES } from '../../language/languages.js';
import { Phrases } from '../../language/phrases.js';
import { termsOf } from '../../language/terms.js';
import { addTo, distinct } from '../../platform/lists.js';
import type { Policy } from '../../policy/policy.js';
import { entityKey } from '../../vault/entity-keys.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { Concept, Question } from '../question.js';

interface KnownFact {
  record: Stored<FactRecord>;
  body: FactBody;
}

const FACT_WORDS = LANGUAGES.flatMap(({ factWords }) => factWords ?? []);
const CUES = new Phrases(LANGUAGES.flatMap(({ predicateCues }) => Object.entries(predicateCues ?? {})));
const COMPANIONS = new Set(
  FACT_WORDS.flatMap(({ companions }) => Object.values(companions).flat()).flatMap((noun) =>
    termsOf(noun).slice(-1),
  ),
);
const TOPICS = new Map(
  FACT_WORDS.flatMap(({ topics }) => Object.entries(topics)).flatMap(([topic, words]) =>
    words.map((word) => [termsOf(word).join(), topic]),
  ),
);

/** The predicates that a question asks for, each with the indexes of the words that ask. */
export function cuedPredicates({ words }: Question, policy: Policy): Map<string, number[]> {
  const cued = new Map<string, number[]>();
  for (const { from, to, values } of [...CUES.all(words), ...policy.predicateCues.all(words)]) {
    for (const predicate of values) for (let at = from; at < to; at++) addTo(cued, predicate, at);
  }
  return cued;
}

/** The subject of a question that names none. */
export function rootOf({ id, team, owner }: OpenSpace): string {
  return team !== null && owner.id === id ? THE_TEAM : THE_USER;
}

/** A fact answers a question only when both its subject and its predicate are the ones asked for. */
export function answeringFacts(
  question: Question,
  known: readonly KnownFact[],
  space: OpenSpace,
): KnownFact[] {
  const cued = cuedPredicates(question, space.policy);
  const about = subjectsOf(question, known, space);
  if (!about) return [];
  const wanted = question.concepts.filter((concept) => !about.concepts.includes(concept));
  const theirs = known.filter(({ record }) => about.entities.includes(record.edge.subject));
  const linksToThem = known.filter(
    ({ record }) => about.concepts.length > 0 && about.entities.includes(record.edge.object),
  );

  // "What do you know about me?", "Who is Rex?"
  if (wanted.length === 0 && cued.size === 0) {
    const isMeant = about.concepts.length > 0 || rootOf(space) === THE_USER;
    return isMeant ? withDetails([...linksToThem, ...theirs], known) : [];
  }

  const matches = theirs.flatMap((fact) => {
    const predicate = predicateName(fact.body.predicate);
    const spelled = conceptsFor(termsOf(predicate), wanted);
    const topical = wanted.filter(
      ({ terms }) => fact.body.topic !== null && TOPICS.get(terms.join()) === fact.body.topic,
    );
    const asked = cued.get(predicate);
    if (!asked && spelled.length + topical.length === 0) return [];
    const valueTerms = termsOf(fact.body.value);
    const inValue = wanted.filter(({ terms }) => terms.some((term) => valueTerms.includes(term)));
    return [
      {
        fact,
        explains: distinct([
          ...wanted.filter(({ word }) => asked?.includes(word)),
          ...spelled,
          ...topical,
          ...inValue,
        ]),
      },
    ];
  });

  // Drops a fact as a chance match if another fact explains all of the same query words, and more.
  const fitting = matches.filter(
    ({ explains }) =>
      !matches.some(
        (other) =>
          other.explains.length > explains.length &&
          explains.every((concept) => other.explains.includes(concept)),
      ),
  );
  const facts = fitting
    .toSorted((a, b) => b.explains.length - a.explains.length || b.fact.record.at - a.fact.record.at)
    .map(({ fact }) => fact);
  return withDetails(facts, known);
}

/** A pet or a child comes with its name and what else is known of it. */
function withDetails(facts: readonly KnownFact[], known: readonly KnownFact[]): KnownFact[] {
  return distinct(
    facts.flatMap((fact) => [
      fact,
      ...known.filter(({ record }) => record.edge.subject === fact.record.edge.object),
    ]),
  );
}

/** The concepts that contain these terms. Empty if any term is missing. */
function conceptsFor(terms: readonly string[], concepts: readonly Concept[]): Concept[] {
  const found = terms.map((term) => concepts.find((concept) => concept.terms.includes(term)));
  return found.every((concept) => concept !== undefined) ? found : [];
}

/** The question's subjects, and the concepts that name them. Null if the subject is somebody unknown. */
function subjectsOf(
  question: Question,
  known: readonly KnownFact[],
  space: OpenSpace,
): { entities: Blind[]; concepts: Concept[] } | null {
  const user = entityKey(space, rootOf(space));
  let entities = [user];
  const concepts: Concept[] = [];

  for (const concept of question.concepts) {
    if (concepts.includes(concept)) continue;
    const mentions = (text: string): boolean => termsOf(text).some((term) => concept.terms.includes(term));
    const keys =
      concept.spelling === undefined
        ? []
        : [concept.spelling, ...concept.terms].map((name) => entityKey(space, name));
    const owned = known.filter(
      ({ record, body }) =>
        body.entity !== null && entities.includes(record.edge.subject) && mentions(body.value),
    );
    const called = known.filter(
      ({ body }) =>
        (predicateName(body.predicate) === 'name' && mentions(body.value)) ||
        (body.speaker !== null && keys.includes(body.speaker)),
    );
    const named = known.filter(
      ({ record, body }) =>
        record.edge.subject !== user &&
        !known.some((link) => link.body.entity !== null && link.record.edge.object === record.edge.subject) &&
        mentions(body.subject),
    );

    const found =
      owned.length > 0
        ? owned.map(({ record }) => record.edge.object)
        : [...called, ...named].map(({ record }) => record.edge.subject);
    if (found.length > 0) {
      entities = distinct(found);
      concepts.push(
        concept,
        ...named.flatMap(({ body }) => conceptsFor(termsOf(body.subject), question.concepts)),
      );
    } else if (
      isSomebodyElse(question, concept) &&
      !known.some(({ body }) => termsOf(body.predicate).some((term) => concept.terms.includes(term)))
    )
      return null;
  }
  return { entities, concepts };
}

/** A person, a relative or a pet, or whatever owns something: "my landlord's phone". */
function isSomebodyElse({ words }: Question, { terms, word, isPerson }: Concept): boolean {
  return (
    isPerson === true ||
    terms.some((term) => COMPANIONS.has(term)) ||
    (words[word + 1]?.folded === 's' && words[word + 2] !== undefined)
  );
}

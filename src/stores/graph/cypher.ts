export interface Cypher {
  schema: string[];
  readStamp: string;
  stamp: string;
  put: string;
  walk(depth: number): string;
  remove: string;
  removeEntities: string;
  removeSpace: string;
  count: string;
  clear: string[];
}

/**
 * Every statement that memveil sends to Neo4j. All data goes in parameters. The labels begin with `prefix`, because
 * the Community edition has one database, which others may share.
 */
export function cypherFor(prefix: string): Cypher {
  const [Stamp, Space, Entity] = ['Stamp', 'Space', 'Entity'].map((name) => prefix + name);
  const FACT = `${prefix.toUpperCase()}_FACT`;
  // Writing to a space's node locks it, so no entity is removed as unused while an edge to it is being added.
  const lock = 'SET space.locked = true WITH space';
  const deleting = 'WITH node LIMIT $limit DETACH DELETE node RETURN count(*) AS count';

  return {
    schema: [
      `CREATE CONSTRAINT ${Stamp}Key IF NOT EXISTS FOR (n:${Stamp}) REQUIRE n.slot IS UNIQUE`,
      `CREATE CONSTRAINT ${Space}Key IF NOT EXISTS FOR (n:${Space}) REQUIRE n.id IS UNIQUE`,
      `CREATE CONSTRAINT ${Entity}Key IF NOT EXISTS FOR (n:${Entity}) REQUIRE (n.space, n.key) IS UNIQUE`,
      `CREATE CONSTRAINT ${prefix}FactKey IF NOT EXISTS FOR ()-[r:${FACT}]-() REQUIRE (r.space, r.id) IS UNIQUE`,
      `CREATE INDEX ${Entity}BySpace IF NOT EXISTS FOR (n:${Entity}) ON (n.space)`,
      `CALL db.awaitIndex('${Entity}BySpace')`,
    ],

    readStamp: `MATCH (n:${Stamp}) RETURN n.stamp AS stamp, n.version AS version`,

    stamp: `MERGE (n:${Stamp} {slot: 1}) ON CREATE SET n.stamp = $stamp, n.version = $version`,

    put: `
      MERGE (space:${Space} {id: $space}) ${lock}
      UNWIND $edges AS edge
      MERGE (subject:${Entity} {space: $space, key: edge.subject})
      MERGE (object:${Entity} {space: $space, key: edge.object})
      MERGE (subject)-[fact:${FACT} {space: $space, id: edge.id}]->(object)
      ON CREATE SET fact.predicate = edge.predicate, fact += edge.state
      WITH fact, edge WHERE fact.version < edge.state.version
      SET fact += edge.state`,

    // The bounds of a path cannot be parameters.
    walk: (depth) => `
      MATCH (start:${Entity}) USING INDEX SEEK start:${Entity}(space, key)
      WHERE start.space = $space AND start.key IN $from
      MATCH (start)-[path:${FACT}*1..${Math.trunc(depth)}]->()
      WHERE all(fact IN path WHERE
        fact.validFrom <= $validAt
        AND (fact.validUntil IS NULL OR fact.validUntil > $validAt)
        AND (fact.expiresAt IS NULL OR fact.expiresAt > $now)
        AND ($predicates IS NULL OR fact.predicate IN $predicates))
      WITH last(path) AS fact, min(size(path)) AS depth
      ORDER BY depth, fact.validFrom DESC LIMIT $limit
      RETURN fact.id AS id, depth`,

    remove: `
      MATCH (space:${Space} {id: $space}) ${lock}
      MATCH (subject)-[fact:${FACT}]->(object) USING INDEX SEEK fact:${FACT}(space, id)
      WHERE fact.space = $space AND fact.id IN $ids
      DELETE fact
      WITH collect(subject) + collect(object) AS ends
      UNWIND ends AS entity
      WITH DISTINCT entity WHERE NOT (entity)--()
      DELETE entity`,

    removeEntities: `MATCH (node:${Entity} {space: $space}) ${deleting}`,

    removeSpace: `MATCH (space:${Space} {id: $space}) DELETE space`,

    count: `MATCH (:${Entity} {space: $space})-[fact:${FACT}]->() RETURN count(fact) AS count`,

    clear: [Entity, Space].map((label) => `MATCH (node:${label}) ${deleting}`),
  };
}

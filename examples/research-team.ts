/** Three agents share what they find in a team. Run it twice: the second run repeats no work. */
import { Memveil } from 'memveil/client';

const team = 'battery-desk';
const topics = ['sodium cells', 'lithium cells'];

/** Stands for a search of the web, or a call to a model. */
function work(agent: string, what: string, result: string): string {
  console.log(`${agent} works on ${what}`);
  return result;
}

/** What the team knows of a subject, or else what `find` comes up with, which the team then knows. */
async function knownOr(
  agent: Memveil,
  subject: string,
  predicate: string,
  find: () => string,
): Promise<string> {
  const { facts } = await agent.recall({ team, query: `What is the ${predicate} of ${subject}?` });
  const known = facts.find((fact) => fact.subject === subject);
  if (known) return known.value;
  const value = find();
  await agent.facts.state({ team, facts: [{ subject, predicate, value }] });
  return value;
}

/** MEMVEIL_API_KEY needs `admin`, to give each agent a key of its own. */
async function hire(agent: string): Promise<Memveil> {
  const { key } = await new Memveil().keys.create({
    agent,
    scopes: ['memory:read', 'memory:write'],
    teams: { [team]: 'write' },
  });
  return new Memveil({ apiKey: key });
}

const [research, analysis, synthesis] = [
  await hire('research'),
  await hire('analysis'),
  await hire('synthesis'),
];

const prices: string[] = [];
for (const [i, topic] of topics.entries())
  prices.push(
    await knownOr(research, topic, 'price', () => work('research', topic, `${60 + 25 * i} dollars a kWh`)),
  );

const verdict = await knownOr(analysis, 'cell costs', 'comparison', () =>
  work('analysis', 'the comparison', topics.map((topic, i) => `${topic} at ${prices[i]}`).join(' against ')),
);

const report = await knownOr(synthesis, 'cell market', 'report', () =>
  work('synthesis', 'the report', `Prefer sodium: ${verdict}`),
);
console.log(report);

/** Three agents share what they find in a team. Run it twice: the second run repeats no work. */
import { callerWith, keyFor, type Call } from './api.js';

const team = 'battery-desk';
const topics = ['sodium cells', 'lithium cells'];

/** Stands for a search of the web, or a call to a model. */
function work(agent: string, what: string, result: string): string {
  console.log(`${agent} works on ${what}`);
  return result;
}

/** What the team knows of a subject, or else what `find` comes up with, which the team then knows. */
async function knownOr(agent: Call, subject: string, predicate: string, find: () => string): Promise<string> {
  const query = `What is the ${predicate} of ${subject}?`;
  const { facts } = await agent<{ facts: { subject: string; value: string }[] }>('/recall', { team, query });
  const known = facts.find((fact) => fact.subject === subject);
  if (known) return known.value;
  const value = find();
  await agent('/facts', { team, facts: [{ subject, predicate, value }] });
  return value;
}

const agent = async (name: string): Promise<Call> => callerWith(await keyFor(name, { [team]: 'write' }));
const [research, analysis, synthesis] = [
  await agent('research'),
  await agent('analysis'),
  await agent('synthesis'),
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

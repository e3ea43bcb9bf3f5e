import { randomBytes } from 'node:crypto';
import { temporaryFolder } from '../support/files.js';
import { embeddingServer } from '../support/loopback.js';
import { runCommand, startServer } from '../support/process.js';

/** Settings that every process of one installation shares. Each process gets a data folder of its own. */
export async function installationOn(stores: Record<string, string>) {
  const embedder = await embeddingServer();
  const environment = {
    MEMVEIL_MASTER_KEY: randomBytes(32).toString('hex'),
    ...embedder.environment,
    ...stores,
  };
  const settings = (rest = {}) => ({ MEMVEIL_DATA_DIR: temporaryFolder(), ...environment, ...rest });
  return {
    environment,
    embedder,
    replica: (rest = {}) => startServer(settings(rest)),
    run: (args: string[], rest = {}) => runCommand(args, settings(rest)),
  };
}

export const PLAN = 'Which plan am I on?';

/** A message for the vector store and a fact for the graph. */
export async function introduce(server, userId = 'anna') {
  await server.remember('Write to me@example.org about the router', { userId });
  await server.state({ predicate: 'plan', value: 'Gold' }, { userId });
}

/** What both routes answer, in a form that is easy to compare. */
export async function recalled(server, userId = 'anna') {
  const facts = await server.recall(PLAN, { userId });
  const history = await server.recall('router', { userId, intent: 'historical_context', explain: true });
  return {
    facts: facts.facts.map(({ value }) => value),
    byVector: history.memories.filter(({ explain }) => explain.vector > 0).map(({ text }) => text),
    degraded: [...new Set<string>([...facts.degraded, ...history.degraded])].toSorted(),
  };
}

export const WHOLE = { facts: ['Gold'], byVector: ['Write to [EMAIL_1] about the router'], degraded: [] };
export const NOTHING = { facts: [], byVector: [], degraded: [] };

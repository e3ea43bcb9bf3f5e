/** A front-desk agent hands a refund to a billing worker, which is killed between two steps. Its successor pays no second refund. */
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { Memveil } from 'memveil/client';

const [fate, userId = `customer-${randomUUID()}`, relayId = ''] = process.argv.slice(2);
await (fate === undefined ? frontDesk() : worker(fate === 'doomed'));

/** MEMVEIL_API_KEY needs `admin`, to give each agent a key of its own. */
async function keyFor(agent: string): Promise<string> {
  return (await new Memveil().keys.create({ agent, scopes: ['memory:read', 'memory:write'] })).key;
}

async function frontDesk(): Promise<void> {
  const front = new Memveil({ apiKey: await keyFor('front-desk') });
  const chat = { userId, sessionId: 'chat-1' };
  await front.remember({ ...chat, text: 'I was charged twice for order 1881. Write to anna@example.org' });
  await front.tasks.create({
    ...chat,
    goal: 'Refund the second charge',
    owner: 'billing',
    currentStep: 'refund',
  });
  const relay = await front.relays.send({ ...chat, to: 'billing', note: 'The double charge is confirmed.' });

  const env = { ...process.env, MEMVEIL_API_KEY: await keyFor('billing') };
  for (const next of ['doomed', 'spared']) {
    const { signal, status } = spawnSync(
      process.execPath,
      [...process.execArgv, import.meta.filename, next, userId, relay.id],
      { env, stdio: 'inherit' },
    );
    console.log(signal ? `The worker was killed (${signal}).` : `The worker ended with ${status}.`);
  }
}

async function worker(isDoomed: boolean): Promise<void> {
  const { relays, tasks } = new Memveil();
  const id = (await relays.get(relayId, { userId })).tasks[0]?.id ?? '';
  await relays.acknowledge(relayId, { userId });

  const resumed = await tasks.resume(id, { userId });
  if (!resumed.safeToResume) throw new Error('A person has to look at this task.');
  let { task } = resumed;

  if (task.currentStep === 'refund') {
    if (resumed.safeToRepeat) {
      await tasks.claim(id, { userId, key: 'refund-1881' });
      console.log('Paid the refund.');
      await tasks.report(id, { userId, key: 'refund-1881', status: 'confirmed' });
    } else console.log('The refund has been paid before.');
    if (isDoomed) process.kill(process.pid, 'SIGKILL');
    task = await tasks.checkpoint(id, {
      userId,
      version: task.version,
      completedSteps: ['refund'],
      currentStep: 'notify',
    });
  }

  console.log('Told the customer.');
  await tasks.checkpoint(id, {
    userId,
    version: task.version,
    completedSteps: ['refund', 'notify'],
    currentStep: null,
    status: 'completed',
  });
}

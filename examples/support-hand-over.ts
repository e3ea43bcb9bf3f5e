/** A front-desk agent hands a refund to a billing worker, which is killed between two steps. Its successor pays no second refund. */
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { callerWith, keyFor } from './api.js';

interface Task {
  id: string;
  version: number;
  currentStep: string | null;
}

const [role, userId = `customer-${randomUUID()}`, relayId] = process.argv.slice(2);
await (role === undefined ? frontDesk() : worker(role === 'doomed'));

async function frontDesk(): Promise<void> {
  const front = callerWith(await keyFor('front-desk'));
  const chat = { userId, sessionId: 'chat-1' };
  await front('/memories', {
    ...chat,
    text: 'I was charged twice for order 1881. Write to anna@example.org',
  });
  await front('/tasks', {
    ...chat,
    goal: 'Refund the second charge',
    owner: 'billing',
    currentStep: 'refund',
  });
  const relay = await front<{ id: string }>('/relays', {
    ...chat,
    to: 'billing',
    note: 'The double charge is confirmed.',
  });

  const env = { ...process.env, MEMVEIL_API_KEY: await keyFor('billing') };
  for (const fate of ['doomed', 'spared']) {
    const { signal, status } = spawnSync(
      process.execPath,
      [...process.execArgv, import.meta.filename, fate, userId, relay.id],
      { env, stdio: 'inherit' },
    );
    console.log(signal ? `The worker was killed (${signal}).` : `The worker ended with ${status}.`);
  }
}

async function worker(isDoomed: boolean): Promise<void> {
  const billing = callerWith();
  const { tasks } = await billing<{ tasks: [Task] }>(`/relays/${relayId}?userId=${userId}`);
  await billing(`/relays/${relayId}/acknowledgement`, { userId });
  const on = <Reply>(action: string, body = {}): Promise<Reply> =>
    billing(`/tasks/${tasks[0].id}/${action}`, { userId, ...body });

  const resumed = await on<{ task: Task; safeToResume: boolean; safeToRepeat: boolean }>('resumption');
  if (!resumed.safeToResume) throw new Error('A person has to look at this task.');
  let { task } = resumed;

  if (task.currentStep === 'refund') {
    if (resumed.safeToRepeat) {
      await on('effects', { key: 'refund-1881' });
      console.log('Paid the refund.');
      await on('outcomes', { key: 'refund-1881', status: 'confirmed' });
    } else console.log('The refund has been paid before.');
    if (isDoomed) process.kill(process.pid, 'SIGKILL');
    task = await on('checkpoints', {
      version: task.version,
      completedSteps: ['refund'],
      currentStep: 'notify',
    });
  }

  console.log('Told the customer.');
  await on('checkpoints', {
    version: task.version,
    completedSteps: ['refund', 'notify'],
    currentStep: null,
    status: 'completed',
  });
}

import { expect, it } from 'vitest';
import { Scheduler } from '../../src/models/local/scheduler.js';
import { times } from '../support/layers.js';

it('serves queries before writes, and still gives waiting writes every fifth batch', async () => {
  const order: string[] = [];
  const encoder = {
    run: async (sequences) => sequences.map(([id]) => (order.push(id === 1 ? 'q' : 'W'), [])),
  };
  const scheduler = new Scheduler();
  // Each is long enough to be a batch of its own.
  const run = (urgent: boolean) =>
    scheduler.run(
      encoder,
      times(400, () => Number(urgent)),
      urgent,
    );
  await Promise.all([...times(3, () => run(false)), ...times(10, () => run(true))]);
  expect(order.join('')).toBe('qqqqWqqqqWqqW');
});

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
      { party: '', urgent },
    );
  await Promise.all([...times(3, () => run(false)), ...times(10, () => run(true))]);
  expect(order.join('')).toBe('qqqqWqqqqWqqW');
});

it("lets a tenant that arrives during another's flood go next", async () => {
  const order: string[] = [];
  const scheduler = new Scheduler();
  const late: Promise<unknown>[] = [];
  const encoder = {
    async run(sequences) {
      order.push(String.fromCharCode(sequences[0][0]));
      if (order.length === 2) late.push(run('q', false), run('q', false));
      return sequences.map(() => []);
    },
  };
  const run = (party: string, urgent: boolean) =>
    scheduler.run(
      encoder,
      times(400, () => party.charCodeAt(0)),
      { party, urgent },
    );
  await Promise.all(times(6, () => run('F', true)));
  await Promise.all(late);
  expect(order.join('')).toBe('FFqFqFFF');
});

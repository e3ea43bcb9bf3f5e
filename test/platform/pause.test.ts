import { expect, it, onTestFinished, vi } from 'vitest';
import { mapWithPauses } from '../../src/platform/pause.js';

it('short work that comes later does not wait for the end of long work', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  let steps = 0;
  const long = mapWithPauses(Array.from({ length: 100 }), () => ((now += 10), steps++));
  await new Promise((resolve) => setImmediate(resolve));

  expect(await mapWithPauses([1, 2, 3], (n) => 2 * n)).toEqual([2, 4, 6]);
  expect(steps).toBeLessThan(5);
  expect(await long).toHaveLength(100);
});

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT_KEY } from './support/client.js';
import { temporaryFolder } from './support/files.js';
import { startServer } from './support/process.js';

async function runner() {
  const { url } = await startServer({ MEMVEIL_DATA_DIR: temporaryFolder() });
  const env = { PATH: process.env.PATH, MEMVEIL_URL: url, MEMVEIL_API_KEY: ROOT_KEY };
  return async (name: string) =>
    (await promisify(execFile)(process.execPath, ['--import', 'tsx', `examples/${name}.ts`], { env })).stdout
      .trim()
      .split('\n');
}

it("the research team's second run repeats no work", async () => {
  const run = await runner();
  const [first, second] = [await run('research-team'), await run('research-team')];
  expect([first.filter((line) => line.includes(' works on ')).length, second]).toEqual([4, [first.at(-1)]]);
  expect(second[0]).toContain('sodium cells at 60 dollars a kWh against lithium cells at 85');
});

it('a worker that is killed between two steps is resumed with no second refund', async () => {
  expect(await (await runner())('support-hand-over')).toEqual([
    'Paid the refund.',
    'The worker was killed (SIGKILL).',
    'The refund has been paid before.',
    'Told the customer.',
    'The worker ended with 0.',
  ]);
});

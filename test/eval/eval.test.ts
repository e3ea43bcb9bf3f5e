import { expect, it } from 'vitest';
import { evaluate, load } from '../../src/eval/evaluate.js';
import { generateDialogues } from '../../src/eval/generate.js';
import { lastMessages, router, storeIn } from '../../src/eval/systems.js';
import { embeddingServer, llmServer } from '../support/loopback.js';
import { runCommand } from '../support/process.js';
import { startService } from '../support/service.js';
import { LINE, saved } from './files.js';

it('in generated sessions the router gives the current value every time, never a stale one, in a small context', async () => {
  const { parts } = await startService();
  expect(generateDialogues(5, 3)).toEqual(generateDialogues(5, 3));
  const loaded = await load(storeIn(parts), generateDialogues(5, 3));
  const { scores } = await evaluate(loaded, router(parts, 'auto'), 10);
  expect(scores).toMatchObject({ evidenceRecall: 1, current: 1, stale: 0, leaks: 0 });
  expect(scores.contextShare).toBeLessThan(0.2);

  // The measures can fail: a window misses and goes stale, and a system that mixes users up leaks.
  const windowed = (await evaluate(loaded, lastMessages(parts, 60), 10)).scores;
  expect([windowed.current < 1, windowed.stale > 0]).toEqual([true, true]);
  const mixedUp = (question) => router(parts, 'auto')({ ...question, userId: 'generated-0' });
  expect((await evaluate(loaded, mixedUp, 10)).scores.leaks).toBe(10);
});

it('the command scores a file beside the baselines, and with an LLM compares answers, which it asks for in masked text', async () => {
  const llm = await llmServer((input) => /(?:lives_in|name): (\S+)/.exec(input)?.[1] ?? 'unknown');
  const { stdout } = await runCommand(['eval', saved(LINE), '--json'], {
    ...(await embeddingServer()).environment,
    ...llm.environment,
  });
  const { systems, answers } = JSON.parse(stdout);
  expect(Object.entries<{ stale: number }>(systems).map(([name, { stale }]) => [name, stale])).toEqual([
    ['memveil', 0],
    ['last 20 messages', 1],
    ['plain vector search', 1],
  ]);
  expect(answers).toEqual({
    'with memory': { accuracy: 1, groundedness: 1 },
    'without memory': { accuracy: 0, groundedness: null },
  });
  expect(llm.heard.join()).not.toContain('Zorvan');
});

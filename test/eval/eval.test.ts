import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { evaluate, load } from '../../src/eval/evaluate.js';
import { generateDialogues } from '../../src/eval/generate.js';
import { readDialogues } from '../../src/eval/read.js';
import { lastMessages, router, storeIn } from '../../src/eval/systems.js';
import { temporaryFolder } from '../support/files.js';
import { embeddingServer, llmServer } from '../support/loopback.js';
import { runCommand } from '../support/process.js';
import { startService } from '../support/service.js';

const DIALOGUE = {
  userId: 7,
  turns: [
    { content: 'I live in Lyon', sourceId: 1 },
    { content: 'My name is Zorvan. We moved to Tromsø.', sourceId: 2 },
  ],
  questions: [
    { query: 'Where do I live?', evidence: [2], answer: 'Tromsø', stale: ['Lyon'] },
    { query: 'What is my name?', answer: 'Zorvan' },
  ],
};
const LINE = JSON.stringify(DIALOGUE);

function saved(content: string | Buffer) {
  const path = join(temporaryFolder(), 'dialogues.jsonl');
  writeFileSync(path, content);
  return path;
}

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

it.each([
  `\ufeff${LINE}\r\n\r\n`,
  Buffer.from(`\ufeff${LINE}`, 'utf16le'),
  JSON.stringify([DIALOGUE], null, 2),
])('reads a file as people save it', (content) => {
  expect(readDialogues(saved(content))).toEqual(readDialogues(saved(LINE)));
});

it.each([
  [`${LINE}\n\n{oops`, /line 3: the line: is not valid JSON/],
  [`${LINE}\n${LINE}`, /line 2: userId: is that of an earlier dialogue/],
  [
    LINE.replace('"evidence":[2]', '"evidence":[9]'),
    /questions\[0\]\.evidence: names a sourceId that no turn has/,
  ],
  [LINE.replace('"content"', '"text"'), /turns\[0\]\.text: is not a known field/],
  ['', /holds no questions/],
])('names the line and the cause of what it cannot read', (content, message) =>
  expect(() => readDialogues(saved(content))).toThrow(message),
);

it("reads LoCoMo's format, leaving out the questions that cannot be scored", () => {
  const conversation = {
    session_1_date_time: '1:47 pm on 18 May, 2023',
    session_1: [{ speaker: 'Ida', dia_id: 'D1:1', text: 'Look', blip_caption: 'a kite' }],
  };
  const qa = [
    { question: 'a', evidence: ['D1:1'], category: 1 },
    { question: 'b', evidence: ['D9:9'], category: 1 },
    { question: 'c', evidence: ['D1:1'], category: 5 },
  ];
  expect(readDialogues(saved(JSON.stringify([{ sample_id: 'one', conversation, qa }])))).toMatchObject([
    {
      turns: [{ name: 'Ida', content: 'Look [photo: a kite]', at: '2023-05-18T13:47:00.000Z' }],
      questions: [{ query: 'a' }],
    },
  ]);
});

import { expect, it } from 'vitest';
import { lastMessages, plainKeywords } from '../../src/eval/baselines.js';
import { bm25 } from '../../src/eval/bm25.js';
import { askAll, evaluate, load } from '../../src/eval/evaluate.js';
import { generateDialogues } from '../../src/eval/generate.js';
import { readDialogues } from '../../src/eval/read.js';
import { scoresOf } from '../../src/eval/scores.js';
import { recommend, SWEEP, sweepRow } from '../../src/eval/sweep.js';
import { routerSystem, storeIn } from '../../src/eval/systems.js';
import { embeddingServer, llmServer } from '../support/loopback.js';
import { runCommand } from '../support/process.js';
import { startService } from '../support/service.js';
import { LINE, saved } from './files.js';

it('in generated sessions the router gives the current value every time, never a stale one, in a small context', async () => {
  const { services } = await startService();
  expect(generateDialogues(5, 3)).toEqual(generateDialogues(5, 3));
  const loaded = await load(storeIn(services), generateDialogues(5, 3));
  const { scores } = await evaluate(loaded, routerSystem(services, 'auto'), 10);
  expect(scores).toMatchObject({ evidenceRecall: 1, current: 1, stale: 0, leaks: 0 });
  expect(scores.contextShare).toBeLessThan(0.2);

  // The measures can fail: a window misses and goes stale, and a system that mixes users up leaks.
  const windowed = (await evaluate(loaded, lastMessages(services, 60), 10)).scores;
  expect([windowed.current < 1, windowed.stale > 0]).toEqual([true, true]);
  const mixedUp = (question) => routerSystem(services, 'auto')({ ...question, userId: 'generated-0' });
  expect((await evaluate(loaded, mixedUp, 10)).scores.leaks).toBeGreaterThanOrEqual(10);
});

it('the command scores a file beside the baselines, and with an LLM compares answers, which it asks for in masked text', async () => {
  const llm = await llmServer(
    (input) =>
      (input.includes('Where do') ? /lives_in: "([^"]+)/ : /name: "([^"]+)/).exec(input)?.[1] ?? 'unknown',
  );
  const { stdout } = await runCommand(['eval', saved(LINE), '--json'], {
    ...(await embeddingServer()).environment,
    ...llm.environment,
  });
  const { systems, answers, sweep, recommended } = JSON.parse(stdout);
  expect(Object.entries<{ stale: number }>(systems).map(([name, { stale }]) => [name, stale])).toEqual([
    ['memveil', 0],
    ['last 20 messages', 1],
    ['plain vector search', 1],
    ['plain BM25', 1],
  ]);
  expect([sweep.length, recommended.found]).toEqual([SWEEP.length, 1]);
  expect(answers).toEqual({
    'with memory': { accuracy: 1, groundedness: 1 },
    'without memory': { accuracy: 0, groundedness: null },
  });
  expect(llm.heard.join()).not.toContain('Zorvan');
});

const dialogueWith = (
  questions: object[],
  turns = ['My locker is the blue one', 'The ferry leaves at noon'],
) =>
  readDialogues(
    saved(JSON.stringify({ id: 'ida', turns: turns.map((content, id) => ({ content, id })), questions })),
  );

it('a question is right with every needed string, stale with only the old value, and starved when routed to none', async () => {
  const { services } = await startService();
  const replies = {
    right: { context: 'LILLE since May, before that Lyon' },
    partly: { context: 'Lille' },
    late: { context: `${'x'.repeat(50)} Lille in May` },
    old: { context: 'Lyon' },
    oldFact: { facts: [{ id: 'f', value: 'Lyon', status: 'current', sources: [] }] },
    endedFact: { facts: [{ id: 'f', value: 'Lyon', status: 'superseded', sources: [] }] },
    starved: { route: { intent: 'none' } },
  };
  const questions = Object.keys(replies).map((query) => ({ query, need: ['Lille', 'may'], stale: 'Lyon' }));
  const loaded = await load(storeIn(services), dialogueWith([...questions, { query: 'starved', need: [] }]));
  const system = async ({ query }) => ({
    facts: [],
    memories: [],
    degraded: [],
    context: '',
    ...replies[query],
  });
  const [outcomes] = await askAll(loaded, [{ system, setting: { characters: 50 } }]);
  expect(scoresOf(outcomes)).toMatchObject({
    need: { questions: 7, right: 1 / 7, stale: 2, starved: 1 },
    silent: 1,
  });
});

it('a question with messages before it goes last, and is asked in the session that has them', async () => {
  const { services } = await startService();
  const loaded = await load(
    storeIn(services),
    dialogueWith([
      { query: 'And the kayak?', need: ['kayak is orange'], after: [{ content: 'The kayak is orange' }] },
      { query: 'Which kayak?', need: ['kayak is orange'] },
    ]),
  );
  const sessions = [];
  const watched = async (request) => {
    const reply = await routerSystem(services, 'auto')(request);
    sessions.push(reply['session'].map(({ text }) => text));
    return reply;
  };
  const trials = [watched, plainKeywords(services)].map((system) => ({ system, setting: {} }));
  for (const outcomes of await askAll(loaded, trials))
    expect(outcomes.map(({ question, verdict }) => [question.query, verdict.right])).toEqual([
      ['Which kayak?', false],
      ['And the kayak?', true],
    ]);
  expect(sessions).toEqual([[], ['The kayak is orange']]);
});

it('a baseline packs what fits, and the sweep counts only the evidence that was packed', async () => {
  const { services } = await startService();
  const loaded = await load(storeIn(services), dialogueWith([{ query: 'locker, ferry', evidence: [0, 1] }]));
  const settings = [25, 500].map((maxTokens) => ({ topK: undefined, maxTokens }));
  const outcomes = await askAll(
    loaded,
    settings.map((setting) => ({ system: plainKeywords(services), setting })),
  );
  const rows = settings.map((setting, i) => sweepRow(setting, outcomes[i]));
  expect(rows.map(({ found }) => found)).toEqual([0.5, 1]);
  expect(rows[0].meanTokens).toBeLessThanOrEqual(25);
});

const row = (found: number, meanTokens: number) => ({ topK: null, maxTokens: 500, found, meanTokens });

it('recommends the cheapest setting within two points of the best, and none where nothing was found', () => {
  expect(recommend([row(0.9, 400), row(0.88, 200), row(0.87, 100)])).toEqual(row(0.88, 200));
  expect([recommend([row(0, 10)]), recommend([row(Number.NaN, 10)])]).toEqual([undefined, undefined]);
});

it('BM25 puts a rare word before a common one and a short text before a long one, and leaves out the rest', () => {
  const search = bm25(['ferry timetable winter harbour', 'ferry', 'kayaks', 'piano'], (text) => text);
  expect(search('ferry kayak')).toEqual(['kayaks', 'ferry', 'ferry timetable winter harbour']);
});

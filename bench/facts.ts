import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { withTemporaryApp } from '../src/cli/temporary-app.js';
import { ListFactsQuery } from '../src/contract/facts.js';
import { RememberRequest } from '../src/contract/memories.js';
import { mean } from '../src/eval/measures.js';
import { readDialogues } from '../src/eval/read.js';
import { percent, table } from '../src/eval/report.js';
import { caller, storeIn } from '../src/eval/systems.js';
import { listFacts } from '../src/facts/list-facts.js';
import { chunks, groupBy } from '../src/platform/lists.js';
import { remember } from '../src/remember/remember.js';
import type { Services } from '../src/services.js';
import { readSettings } from '../src/settings/settings.js';
import { judge, type Case, type Outcome } from './facts/score.js';
import { linesOf } from './support/files.js';
import { timed } from './support/timing.js';

const SETS = ['tuning', 'blind'];
const TIMED_CASES = 400;
const BLOCK = 200;

export async function run(): Promise<void> {
  const sets = SETS.map((name) => ({
    name,
    cases: linesOf(new URL(`data/facts-${name}.jsonl`, import.meta.url)).map(
      (line) => JSON.parse(line) as Case,
    ),
  }));
  await withTemporaryApp(readSettings(process.env), async ({ services }) => {
    const setUps = {
      default: services,
      'no model': { ...services, embedder: null, encoder: null, tagger: null },
    };
    for (const { name, cases } of sets)
      for (const [setUp, used] of Object.entries(setUps))
        console.log(report(`${name}, ${setUp}`, await measure(used, `${name} ${setUp}`, cases)));
    const cases = sets.flatMap((set) => set.cases);
    const step = Math.ceil(cases.length / TIMED_CASES);
    // Users go on talking, so that nearly every message is also read with the turn before it.
    const dense = cases
      .filter((_, i) => i % step === 0)
      .map(({ messages }, i) => ({ userId: `dense ${i % 20}`, messages }));
    const talks = readDialogues(fileURLToPath(new URL('data/talks-blind.jsonl', import.meta.url))).flatMap(
      ({ userId, turns }) => turns.map(({ role, content }) => ({ userId, messages: [{ role, content }] })),
    );
    console.log('A write that reads facts, against one that does not:');
    console.log(
      `${await cost(services, talks)} times in whole conversations, and ${await cost(services, dense)} times on these cases.`,
    );
  });
}

/** Each case is a new user, and each of its messages a call of its own. */
export async function measure(services: Services, name: string, cases: readonly Case[]): Promise<Outcome[]> {
  const outcomes = [];
  for (const [i, own] of cases.entries()) {
    const userId = `${name} ${i}`;
    for (const message of own.messages)
      await storeIn(services).remember({ userId, sessionId: 'chat', messages: [message] });
    const { items } = await listFacts(services, caller, {
      ...ListFactsQuery.parse({ userId }),
      reveal: true,
    });
    outcomes.push(judge(own, items));
  }
  return outcomes;
}

export function report(title: string, outcomes: readonly Outcome[]): string {
  const groups = [...groupBy(outcomes, ({ language }) => language), ['all', outcomes] as const];
  const rows = groups.map(([language, own]) => {
    const of = (kind: Case['kind']): Outcome[] => own.filter((outcome) => outcome.kind === kind);
    const sum = (list: readonly Outcome[], count: (outcome: Outcome) => number): number =>
      list.reduce((total, outcome) => total + count(outcome), 0);
    const stated = sum(of('states'), ({ facts }) => facts.filter(({ optional }) => !optional).length);
    const unchanged = own.filter(({ kind }) => kind !== 'change');
    return [
      language,
      String(own.length),
      percent(1 - sum(of('states'), ({ missed }) => missed.length) / stated),
      percent(
        1 - sum(unchanged, ({ wrong }) => wrong.length) / sum(unchanged, ({ stored }) => stored.length),
      ),
      percent(mean(of('change').map(({ missed, stale }) => Number(missed.length + stale.length === 0)))),
      percent(mean(of('framed').map(({ wrong }) => Number(wrong.length > 0)))),
    ];
  });
  return table([
    [title, 'cases', 'facts read %', 'precision %', 'changes right %', 'frames with a fact %'],
    ...rows,
  ]);
}

/** The same messages are written with and without the right to write facts, in turn. */
async function cost(
  services: Services,
  writes: readonly { userId: string; messages: Case['messages'] }[],
): Promise<string> {
  const callers = [caller, { ...caller, layers: caller.layers.filter((layer) => layer !== 'facts') }];
  const totals = [0, 0];
  for (const [i, block] of chunks(writes, BLOCK).entries()) {
    for (const side of i % 2 === 0 ? [0, 1] : [1, 0]) {
      // The model worker keeps its last passes for two seconds, and one side must not gain from the other's.
      await sleep(2100);
      for (const { userId, messages } of block) {
        const request = RememberRequest.parse({ userId: `${side} ${userId}`, sessionId: 'chat', messages });
        totals[side]! += (await timed(() => remember(services, callers[side]!, request))).ms;
      }
    }
  }
  return (totals[0]! / totals[1]!).toFixed(2);
}

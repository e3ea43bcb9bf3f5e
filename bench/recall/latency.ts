import type { Dialogue } from '../../src/eval/data-set.js';
import { load } from '../../src/eval/evaluate.js';
import { percentile } from '../../src/eval/measures.js';
import { table } from '../../src/eval/report.js';
import { createModels } from '../../src/models/models.js';
import { readSettings } from '../../src/settings.js';
import { maskQuery } from '../../src/vault/masking.js';
import { DEFAULT_POLICY } from '../../src/vault/policy/policy.js';
import { KnownValues } from '../../src/vault/tokens/known-values.js';
import { distinctQueries, userWith } from '../support/locomo.js';
import { recallOn, storeOn, withServer } from '../support/server.js';
import { timed } from '../support/timing.js';

const WARM_UP = 200;

/** A recall and its one model call take turns, so that both meet the same machine. No query is asked twice. */
export async function measureLatency(dialogues: readonly Dialogue[]): Promise<void> {
  const settings = { MEMVEIL_TAGGER: 'none' };
  const models = createModels(readSettings({ ...process.env, ...settings }).models, Date.now);
  const rows: string[][] = [];

  await withServer(settings, async (server) => {
    await models.start();
    for (const size of [1000, 10_000]) {
      const user = userWith(size, dialogues);
      const { userId } = user;
      await load(storeOn(server), [user]);

      const recalls: number[] = [];
      const floors: number[] = [];
      for (const query of distinctQueries(dialogues)) {
        const { text } = await maskQuery(query, {
          values: new KnownValues(),
          policy: DEFAULT_POLICY,
          tagger: null,
        });
        floors.push((await timed(async () => models.embedder?.embed([text], 'query'))).ms);
        recalls.push(
          (await timed(() => recallOn(server, 'historical_context')({ userId, query, topK: 10 }))).ms,
        );
      }
      const [recall, p99, floor] = [
        percentile(recalls.slice(WARM_UP), 0.5),
        percentile(recalls.slice(WARM_UP), 0.99),
        percentile(floors.slice(WARM_UP), 0.5),
      ];
      rows.push([
        String(size),
        ...[recall, p99, floor, recall / floor].map((figure) => figure.toFixed(2)),
        server.peakMemory().toFixed(0),
      ]);
    }
  }).finally(() => models.close());

  console.log('One user, over HTTP, with no name model:\n');
  console.log(
    table([
      [
        'memories',
        'recall, median ms',
        'p99 ms',
        'embedding alone, ms',
        'ratio',
        'peak MB with the embedder',
      ],
      ...rows,
    ]),
  );
}

import { withTemporaryApp } from '../src/cli/temporary-app.js';
import { askAll, load } from '../src/eval/evaluate.js';
import { routerSystem, storeIn, type System } from '../src/eval/systems.js';
import type { HeadEncoder } from '../src/models/embedder.js';
import type { Heads } from '../src/models/heads.js';
import { MemveilError } from '../src/platform/errors.js';
import { COLUMNS, type FeatureTable } from '../src/router/ranking/features.js';
import type { Services } from '../src/services.js';
import { readSettings } from '../src/settings/settings.js';
import type { TrainingDialogue } from './examples.js';
import type { RankingSample } from './fit-ranker.js';

/**
 * Stores dialogues in a temporary installation and asks their questions, with vectors and without. It notes what the
 * ranker is shown, so the features that are trained on are those that the product computes.
 */
export function recordRecalls(
  dialogues: readonly TrainingDialogue[],
  encoder: HeadEncoder,
  heads: Omit<Heads, 'facts'> | Pick<Heads, 'adapter'>,
): Promise<RankingSample[]> {
  const noModels = readSettings({ MEMVEIL_EMBEDDER: 'none', MEMVEIL_TAGGER: 'none' });
  return withTemporaryApp(noModels, async (app) => {
    const withHeads = 'query' in heads;
    const services = {
      ...app.services,
      embedder: encoder,
      encoder: withHeads ? { ...encoder, readTokens: withoutFacts } : null,
      heads: { ...app.services.heads, ...heads },
    };
    const samples: RankingSample[] = [];
    for (const dialogue of dialogues) {
      const { style, fold } = dialogue;
      const loaded = await load(storeIn(services), [dialogue]);
      const recorders = [services, { ...services, embedder: null }].map(recorder);
      const outcomes = await askAll(
        loaded,
        recorders.map(({ system }) => ({ system, setting: { topK: 1 } })),
      );

      recorders.forEach(({ tables }, trial) => {
        for (const [
          i,
          {
            question: { evidence, kind },
          },
        ] of outcomes[trial]!.entries()) {
          if (evidence.length === 0) continue;
          const { documents = [], traits = new Float32Array(), cells = new Float32Array() } = tables[i] ?? {};
          const answers = documents.flatMap(({ id }, row) =>
            evidence.includes(loaded.origins.get(id)?.sourceId ?? '') ? [row] : [],
          );
          samples.push({
            traits,
            cells,
            answers,
            style: kind === 'lookup' ? 'lookups' : style,
            fold,
            byMeaning: trial === 0,
            withHeads,
            evidence: evidence.length,
          });
        }
      });
    }
    return samples;
  });
}

/** Facts play no part in the ranking, so no time is spent on their head. */
function withoutFacts(): Promise<never> {
  return Promise.reject(new MemveilError('unavailable', 'The facts head is not run.'));
}

/** `tables` gets an entry for each question, undefined where nothing was relevant. */
function recorder(services: Services): { system: System; tables: (FeatureTable | undefined)[] } {
  const tables: (FeatureTable | undefined)[] = [];
  function ranker(table: FeatureTable): Float32Array {
    tables[tables.length - 1] = table;
    return new Float32Array(COLUMNS.length).fill(1);
  }
  const recall = routerSystem({ ...services, ranker }, 'historical_context');
  return {
    tables,
    system(request) {
      tables.push(undefined);
      return recall(request);
    },
  };
}

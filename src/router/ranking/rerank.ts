import { isMemory } from '../../domain/records.js';
import { scaledSignals } from '../../domain/signals.js';
import { isOutage } from '../../platform/errors.js';
import { itemAt } from '../../platform/lists.js';
import type { Services } from '../../services.js';
import { openMemory } from '../../vault/bodies.js';
import { maskedNow } from '../../vault/tokens/masked-now.js';
import type { Search } from '../search/search.js';
import type { Ranked } from './rank.js';

const RERANKED = 20;
/** The cross-encoder's share of a score is small, because it sees no neighbouring turns and no date. */
const SHARE = 0.15;

/** Reorders the best memories with the cross-encoder. If there is none, or it is down, the order stays. */
export async function rerank(
  { reranker }: Services,
  { space, question }: Search,
  ranked: Ranked[],
): Promise<Ranked[]> {
  if (!reranker || reranker.problem() !== null || ranked.length < 2) return ranked;
  const best = await space.records.get(ranked.slice(0, RERANKED).map(({ document }) => document.id));
  const records = best.filter(isMemory);
  const texts = records.map((record) => maskedNow(space, record, openMemory(space, record).text));
  let votes: Map<string, number>;
  try {
    const scores = await reranker.score(question.masked, texts);
    const highest = Math.max(Number.MIN_VALUE, ...scores);
    votes = new Map(records.map(({ id }, i) => [id, Math.sqrt(itemAt(scores, i) / highest)]));
  } catch (error) {
    if (isOutage(error)) return ranked;
    throw error;
  }

  return ranked
    .map((item): Ranked => {
      const vote = SHARE * (votes.get(item.document.id) ?? 0);
      return {
        ...item,
        score: (1 - SHARE) * item.score + vote,
        signals: () => ({ ...scaledSignals(item.signals(), 1 - SHARE), reranker: vote }),
      };
    })
    .toSorted((a, b) => b.score - a.score);
}

import { audienceOf } from '../domain/records.js';
import { wordsOfAll } from '../language/languages.js';
import { foldWord } from '../language/words.js';
import { groupBy } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Episode } from './episodes.js';

const PADDING = wordsOfAll(({ padding }) => padding);

/**
 * For each near-duplicate, the id of the memory that is to stand for it: the one that is kept longest. Two events in
 * the same words are two things that happened, and never merge.
 */
export async function duplicatesAmong(episodes: readonly Episode[]): Promise<Map<string, string>> {
  const mergeable = episodes.filter(({ record }) => record.kind !== 'event');
  const worded = await mapWithPauses(mergeable, (episode) => ({ ...episode, wording: wordingOf(episode) }));
  const keepers = new Map<string, string>();
  for (const group of groupBy(worded, ({ wording }) => wording).values()) {
    const [keeper, ...others] = group.toSorted(
      (a, b) => (b.record.expiresAt ?? 0) - (a.record.expiresAt ?? 0) || b.record.seq - a.record.seq,
    );
    for (const { record } of others) if (keeper) keepers.set(record.id, keeper.record.id);
  }
  return keepers;
}

/** Who said what, but for letter case, punctuation and padding. A changed number, name, tense or order of words is another statement. */
function wordingOf({ record, body: { role, name, text } }: Episode): string {
  const pieces = text.match(/\[[A-Z_]+[\d.]*\]|[-+]?\d+(?:[.,:]\d+)*|[\p{L}\p{M}]+|[\p{S}?%]/gu) ?? [];
  // A capital "A" after a word is a name, as in "plan A".
  const words = pieces
    .filter((piece, i) => (piece === 'A' && i > 0) || !PADDING.has(foldWord(piece)))
    .map(foldWord);
  return JSON.stringify([audienceOf(record), record.kind, role, name, words.length > 0 ? words : text]);
}

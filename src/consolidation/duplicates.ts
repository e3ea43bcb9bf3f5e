import { audienceOf } from '../domain/records.js';
import { wordsOfAll } from '../language/languages.js';
import { foldWord } from '../language/words.js';
import { groupBy } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Episode } from './episodes.js';

const PADDING = wordsOfAll(({ padding }) => padding);

/**
 * Maps each near-duplicate's id to the memory that it merges into, which is the one that expires last. Events
 * never merge: two events in the same words are still two events.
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

/**
 * A key of who said what, ignoring letter case, punctuation and filler words. A different number, name, tense
 * or word order gives a different key.
 */
function wordingOf({ record, body: { role, name, text } }: Episode): string {
  const pieces = text.match(/\[[A-Z_]+[\d.]*\]|[-+]?\d+(?:[.,:]\d+)*|[\p{L}\p{M}]+|[\p{S}?%]/gu) ?? [];
  // A capital "A" after a word is a name, as in "plan A".
  const words = pieces
    .filter((piece, i) => (piece === 'A' && i > 0) || !PADDING.has(foldWord(piece)))
    .map(foldWord);
  return JSON.stringify([audienceOf(record), record.kind, role, name, words.length > 0 ? words : text]);
}

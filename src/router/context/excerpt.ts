import { termsOf } from '../../language/terms.js';
import { mapWithPauses } from '../../platform/pause.js';

/** A sentence, with the query terms that it contains. */
interface Sentence {
  start: number;
  end: number;
  found: string[];
}

/**
 * Returns a function that cuts a long text to a given number of characters. The excerpt starts at a sentence,
 * and contains as many of the query's terms as possible.
 */
export async function excerptsOf(
  text: string,
  terms: readonly string[],
): Promise<(length: number) => string> {
  const wanted = new Set(terms);
  const matches = terms.length === 0 ? [] : [...text.matchAll(/\S.{0,300}?(?:[.!?]\s|$)|\S.{0,300}/gm)];
  const sentences = await mapWithPauses(matches, ({ 0: sentence, index }) => ({
    start: index,
    end: index + sentence.length,
    found: termsOf(sentence).filter((term) => wanted.has(term)),
  }));
  const telling = sentences.filter(({ found }) => found.length > 0);

  return (length) => {
    const start = bestStart(telling, length);
    const kept = text.slice(start, start + length);
    const isEnd = start + length >= text.length;
    const cut = isEnd ? kept : `${kept.slice(0, Math.max(kept.lastIndexOf(' '), kept.length - 40))}…`;
    return `${start > 0 ? '…' : ''}${cut}`.toWellFormed();
  };
}

/** Slides a window over the sentences, and returns the start of the window with the most distinct terms. */
function bestStart(sentences: readonly Sentence[], length: number): number {
  const inWindow = new Map<string, number>();
  function tally({ found }: Sentence, change: number): void {
    for (const term of found) {
      const count = (inWindow.get(term) ?? 0) + change;
      if (count === 0) inWindow.delete(term);
      else inWindow.set(term, count);
    }
  }

  let best = { start: 0, count: 0 };
  let next = 0;
  for (const [first, sentence] of sentences.entries()) {
    while (next === first || (sentences[next]?.end ?? Infinity) <= sentence.start + length)
      tally(sentences[next++]!, 1);
    if (inWindow.size > best.count) best = { start: sentence.start, count: inWindow.size };
    tally(sentence, -1);
  }
  return best.start;
}

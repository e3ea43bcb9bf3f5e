import { termsOf } from '../../language/terms.js';

/** The part of a long text that has most of the query's terms, from the start of a sentence, in so many characters. */
export function excerpt(text: string, terms: readonly string[], length: number): string {
  if (text.length <= length) return text;
  const start = bestStart(text, terms, length);
  const kept = text.slice(start, start + length);
  const isEnd = start + length >= text.length;
  const cut = isEnd ? kept : `${kept.slice(0, Math.max(kept.lastIndexOf(' '), kept.length - 40))}…`;
  return `${start > 0 ? '…' : ''}${cut}`.toWellFormed();
}

function bestStart(text: string, terms: readonly string[], length: number): number {
  if (terms.length === 0) return 0;
  const wanted = new Set(terms);
  const sentences = Array.from(
    text.matchAll(/\S.{0,300}?(?:[.!?]\s|$)|\S.{0,300}/gm),
    ({ 0: sentence, index }) => ({
      start: index,
      end: index + sentence.length,
      found: termsOf(sentence).filter((term) => wanted.has(term)),
    }),
  ).filter(({ found }) => found.length > 0);

  let best = { start: 0, count: 0 };
  sentences.forEach(({ start, found }, first) => {
    const inWindow = new Set(found);
    for (let i = first + 1; (sentences[i]?.end ?? Infinity) <= start + length; i++)
      for (const term of sentences[i]!.found) inWindow.add(term);
    if (inWindow.size > best.count) best = { start, count: inWindow.size };
  });
  return best.start;
}

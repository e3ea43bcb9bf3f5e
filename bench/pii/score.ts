import type { Span } from '../../src/domain/pii.js';

export interface Row {
  text: string;
  spans: Span[];
}

const WORD = /[\p{L}\p{N}]+/gu;

/**
 * Recall is the share of labelled spans with every word wholly masked, as any type. Precision is the share of masked
 * words that lie in a labelled span. Words in a span of type IGNORE count neither way.
 */
export function score(
  rows: readonly Row[],
  found: readonly (readonly Span[])[],
): { recall: number; precision: number } {
  const counts = { labelled: 0, caught: 0, masked: 0, rightly: 0 };
  rows.forEach(({ text, spans }, i) => {
    const hidden = new Uint8Array(text.length);
    for (const { start, end } of found[i] ?? []) hidden.fill(1, start, end);
    const wordsOf = (start: number, end: number): { start: number; end: number }[] =>
      [...text.slice(start, end).matchAll(WORD)].map(({ 0: word, index }) => ({
        start: start + index,
        end: start + index + word.length,
      }));

    for (const span of spans.filter(({ type }) => type !== 'IGNORE')) {
      counts.labelled++;
      if (wordsOf(span.start, span.end).every(({ start, end }) => hidden.subarray(start, end).every(Boolean)))
        counts.caught++;
    }
    for (const word of wordsOf(0, text.length).filter(({ start, end }) =>
      hidden.subarray(start, end).some(Boolean),
    )) {
      const labels = spans.filter(({ start, end }) => start < word.end && word.start < end);
      if (labels.length > 0 && labels.every(({ type }) => type === 'IGNORE')) continue;
      counts.masked++;
      if (labels.length > 0) counts.rightly++;
    }
  });
  return {
    recall: (100 * counts.caught) / counts.labelled,
    precision: (100 * counts.rightly) / counts.masked,
  };
}

import type { MaskedText } from '../domain/brands.js';

/** About what a small embedding model reads well at once. */
const PASSAGE_LENGTH = 600;
/** A sentence that a cut falls into is whole in one of the two passages. */
const OVERLAP = 100;
/** How far a cut may move to reach a space. Longer than any token. */
const SLACK = 60;

export function passageCount(text: string): number {
  return Math.max(1, Math.ceil((text.length - OVERLAP) / (PASSAGE_LENGTH - OVERLAP)));
}

/** Cuts a text into exactly `count` overlapping passages, so that they always match the vector ids in the ledger. */
export function splitPassages(text: MaskedText, count: number): MaskedText[] {
  const step = Math.max(0, text.length - OVERLAP) / count;
  return Array.from({ length: count }, (_, index) => {
    const start = index === 0 ? 0 : boundaryNear(text, index * step);
    const end = index === count - 1 ? text.length : boundaryNear(text, (index + 1) * step + OVERLAP);
    // A piece of masked text is masked text.
    return (text.slice(start, end).toWellFormed().trim() || text.slice(0, PASSAGE_LENGTH)) as MaskedText;
  });
}

function boundaryNear(text: string, position: number): number {
  const from = Math.floor(position);
  return from + Math.max(0, text.slice(from, from + SLACK).search(/\s/));
}

/** A message's masked parts as one text. A tool's name is part of the caller's program, not of what anyone said. */
export function joinParts(parts: readonly { text: MaskedText; tool: string | undefined }[]): MaskedText {
  const lines = parts.map(({ text, tool }) => (tool === undefined ? text : `${tool}(${text})`));
  return lines.filter((line) => line !== '').join('\n') as MaskedText;
}

/** Text that is made only of pieces of masked text and of memveil's own words, such as a fact that was read from a message. */
export function composed(text: string): MaskedText {
  return text as MaskedText;
}

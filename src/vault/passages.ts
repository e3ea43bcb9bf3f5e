import type { MaskedText } from '../domain/brands.js';
import type { MemoryBody } from '../domain/records.js';

/** About what a small embedding model reads well at once. */
const PASSAGE_LENGTH = 600;
/** Passages overlap, so that a sentence at a cut is whole in one of the two. */
const OVERLAP = 100;
/** How far a cut may move to reach whitespace. Longer than any token. */
const SLACK = 60;

function passageCount(text: string): number {
  return Math.max(1, Math.ceil((text.length - OVERLAP) / (PASSAGE_LENGTH - OVERLAP)));
}

/** A passing remark is lost in the vector of a long turn, so the turn's sentences get their own vectors too. */
const SENTENCES = { from: 200, upTo: 1200, most: 6, shortest: 50 };

/** How many vectors a new memory gets. */
export function vectorCount({ text, role }: Pick<MemoryBody, 'text' | 'role'>): number {
  const isLongTurn = role === 'user' && text.length >= SENTENCES.from && text.length <= SENTENCES.upTo;
  const sentences = isLongTurn ? Math.min(SENTENCES.most, sentencesOf(text).length) : 0;
  return passageCount(text) + (sentences > 1 ? sentences : 0);
}

/** Returns exactly `count` texts to embed: a memory's passages first, then groups of its sentences. */
export function passagesOf(text: MaskedText, count: number): MaskedText[] {
  const passages = splitPassages(text, Math.min(count, passageCount(text)));
  const more = count - passages.length;
  const sentences = more > 0 ? sentencesOf(text) : [];
  const groups = Array.from({ length: more }, (_, i) => {
    const first = Math.floor((i * sentences.length) / more);
    return sentences
      .slice(first, Math.max(first + 1, Math.floor(((i + 1) * sentences.length) / more)))
      .join(' ');
  });
  return [...passages, ...groups.map(composeMasked)];
}

/** A short sentence is joined to the next. */
function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (const sentence of text.trim().split(/(?<=[.!?…])\s+/)) {
    const last = sentences.at(-1);
    if (last === undefined || Math.min(last.length, 2 * sentence.length) >= SENTENCES.shortest)
      sentences.push(sentence);
    else sentences[sentences.length - 1] = `${last} ${sentence}`;
  }
  return sentences;
}

/** Cuts a text into exactly `count` overlapping passages, so that they always match the vector ids in the ledger. */
function splitPassages(text: MaskedText, count: number): MaskedText[] {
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

/** Joins a message's masked parts. A tool's name is not masked, because it comes from the caller's program. */
export function joinParts(parts: readonly { text: MaskedText; tool: string | undefined }[]): MaskedText {
  const lines = parts.map(({ text, tool }) => (tool === undefined ? text : `${tool}(${text})`));
  return lines.filter((line) => line !== '').join('\n') as MaskedText;
}

/** Brands text that consists only of masked text and memveil's own words, such as an extracted fact. */
export function composeMasked(text: string): MaskedText {
  return text as MaskedText;
}

import type { Range } from '../../domain/pii.js';
import { isInflected, readingsOf } from '../../language/alphabets.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { isStopWord } from '../../language/terms.js';
import { isCapitalised, type Word } from '../../language/words.js';
import type { Scan } from '../scan.js';

/** In characters. A piece is whole sentences or lines, unless one is too long. */
const PIECE = { shortest: 80, longest: 400 };
/** A message of so few words may be a bare name. */
const BARE = 3;

/** Cuts a text into what the head reads at once. */
export function piecesOf(text: string): Range[] {
  const pieces: Range[] = [];
  for (let start = 0; start < text.length;) {
    const end = start + lengthOfPiece(text.slice(start, start + PIECE.longest + 1));
    pieces.push({ start, end });
    start = end;
  }
  return pieces;
}

function lengthOfPiece(ahead: string): number {
  if (ahead.length <= 2 * PIECE.shortest) return ahead.length;
  // A short word's full stop may be an initial's or a title's.
  const sentenceEnd = ahead.slice(PIECE.shortest).search(/(?<=[^\s.]{5}\.|[!?]) |(?<![:=])\n/);
  if (sentenceEnd >= 0) return PIECE.shortest + sentenceEnd + 1;
  if (ahead.length <= PIECE.longest) return ahead.length;
  const lastBreak = ahead.search(/[\s,;][^\s,;]*$/) + 1;
  return lastBreak > PIECE.shortest ? lastBreak : PIECE.longest;
}

/** The words that could be part of a personal value. Most of what people write has none, and the head need not read it. */
export function tellingWords(scan: Scan): Word[] {
  if (scan.asked.length > 0) return [...scan.words];
  const announced = new Set(
    scan.cues.filter(({ values }) => !values.includes('OTHER')).map(({ to }) => scan.pastLinks(to)),
  );
  return scan.words.filter((word, index) => announced.has(index) || isTelling(scan, word, index));
}

function isTelling(scan: Scan, { text, folded }: Word, index: number): boolean {
  // A query's dates tell nothing: queries are full of them, and somebody waits for each.
  if (/\d/.test(text)) return !(scan.lead.query && /^(?:\d\d?|(?:19|20)\d\d)$/.test(text));
  if (folded.length < 2 || (scan.lead.query && flagsOf(folded) & Is.Date)) return false;
  if (isCapitalised(text) && !scan.startsSentence(index)) return true;
  if (isStopWord(folded)) return false;
  if (isInflected(folded)) {
    const { given, family, patronymic, partOfSpeech } = readingsOf(folded);
    return partOfSpeech === undefined || given + family + patronymic > 0;
  }
  const flags = flagsOf(folded);
  if (!(flags & (Is.Common | Is.Ordinary))) return true;
  const mayBeAnyName = isCapitalised(text) || scan.words.length <= BARE || !(flags & Is.Common);
  return (flags & (Is.Given | Is.Family)) !== 0 && (mayBeAnyName || (flags & Is.Familiar) !== 0);
}

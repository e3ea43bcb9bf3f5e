import type { Span } from '../../domain/pii.js';
import { isNonLatin } from '../../language/alphabets.js';
import { isStopWord } from '../../language/terms.js';
import { isCapitalised } from '../../language/words.js';
import type { NameTagger, WordTag } from '../../models/tagger.js';
import { chunks, itemAt } from '../../platform/lists.js';
import type { Finding } from '../recognizer.js';
import type { Scan } from '../scan.js';
import type { NameSpan } from './find-names.js';

/** The rules' doubtful names in one text. */
export interface Doubts {
  scan: Scan;
  spans: readonly NameSpan[];
}

/** Words from `from` up to `to` of one text, and the doubts among them. */
interface Sentence {
  text: number;
  from: number;
  to: number;
  spans: NameSpan[];
}

/** How many words on either side of a doubt the model is shown, within its sentence. */
const CONTEXT = 12;
const LONGEST_SENTENCE = 60;
/** Other requests' work can come between two batches. */
const SENTENCES_PER_BATCH = 16;

const IS_PERSON = 0.5;
/** Overruling the rules unmasks something, so it takes more. */
const IS_SOMETHING_ELSE = 0.9;

export function withoutModel(spans: readonly NameSpan[]): Finding[] {
  return spans
    .filter(({ certainty }) => certainty !== 'possible')
    .map(({ certainty, ...span }) => ({ ...span, unsure: certainty !== 'sure' }));
}

/** Asks the model about each sentence that holds a doubt, and about no other. Returns each text's names. */
export async function settleDoubts(
  tagger: NameTagger,
  texts: readonly Doubts[],
  urgent: boolean,
): Promise<Finding[][]> {
  const readable = ({ scan }: Doubts, span: Span): boolean =>
    tagger.multilingual || !isNonLatin(scan.words[scan.wordAt(span.start)]?.folded ?? '');
  const names = texts.map((doubts) => withoutModel(doubts.spans.filter((span) => !readable(doubts, span))));
  const sentences = texts.flatMap((doubts, text) =>
    sentencesOf(
      text,
      doubts.scan,
      doubts.spans.filter((span) => readable(doubts, span)),
    ),
  );

  for (const batch of chunks(sentences, SENTENCES_PER_BATCH)) {
    const inputs = batch.map((sentence) => inputOf(itemAt(texts, sentence.text).scan, sentence));
    const tags = await tagger.tag(
      inputs.map(({ pieces }) => pieces),
      urgent,
    );
    batch.forEach((sentence, i) => {
      const wordTags = itemAt(inputs, i).positions.map((position) => itemAt(itemAt(tags, i), position));
      itemAt(names, sentence.text).push(...namesIn(itemAt(texts, sentence.text).scan, sentence, wordTags));
    });
  }
  return names;
}

function sentencesOf(text: number, scan: Scan, spans: readonly NameSpan[]): Sentence[] {
  const breaksBefore = (index: number): boolean => {
    const gap = scan.gap(index);
    return /[!?\n]/.test(gap) || (/\.\W*\s/.test(gap) && (scan.words[index - 1]?.text.length ?? 0) > 3);
  };
  const sentences: Sentence[] = [];
  for (const span of spans) {
    const [first, end] = [scan.wordAt(span.start), scan.wordAt(span.end)];
    let [from, to] = [first, end];
    while (from > 0 && first - from < CONTEXT && !breaksBefore(from)) from--;
    while (to < scan.words.length && to - end < CONTEXT && !breaksBefore(to)) to++;
    const last = sentences.at(-1);
    if (last && from < last.to && to - last.from <= LONGEST_SENTENCE) {
      last.to = to;
      last.spans.push(span);
    } else sentences.push({ text, from, to, spans: [span] });
  }
  return sentences;
}

/** The sentence's words with the punctuation between them, and where each word stands among those pieces. */
function inputOf(scan: Scan, { from, to }: Sentence): { pieces: string[]; positions: number[] } {
  const pieces: string[] = [];
  const positions = scan.words.slice(from, to).map(({ text }, i) => {
    const position = pieces.push(text) - 1;
    const punctuation = scan
      .gap(from + i + 1)
      .replaceAll('\ufffc', ' X ')
      .trim()
      .slice(0, 6);
    if (punctuation) pieces.push(punctuation);
    return position;
  });
  return { pieces, positions };
}

function namesIn(scan: Scan, { from, spans }: Sentence, tags: readonly WordTag[]): Span[] {
  const tagged = tags.flatMap(({ person }, i): Span[] => {
    const word = itemAt(scan.words, from + i);
    const isName = person > IS_PERSON && isCapitalised(word.text) && !isStopWord(word.folded);
    return isName ? [{ start: word.start, end: word.end, type: 'PERSON' }] : [];
  });
  const standing = spans.filter(({ start, end, certainty }) => {
    const own = tags.slice(scan.wordAt(start) - from, scan.wordAt(end) - from);
    return (
      own.some(({ person }) => person > IS_PERSON) ||
      (certainty === 'likely' && !own.every(({ other }) => other > IS_SOMETHING_ELSE))
    );
  });
  return [...standing, ...tagged];
}

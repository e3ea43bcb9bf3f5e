import type { Range } from '../../domain/pii.js';
import { lastQuestionIn, leadOf, LONGEST } from '../../models/fact-spans.js';
import type { ValueTagger } from '../../models/tagger.js';
import type { TaggedWord } from '../../models/value-spans.js';
import { chunks, countWhile, itemAt } from '../../platform/lists.js';
import type { Inspection } from '../inspection.js';
import type { Finding } from '../recognizer.js';
import type { Scan } from '../scan.js';
import { judgeByHead } from './doubts.js';
import { withHints } from './hints.js';
import { piecesOf, tellingWords } from './pieces.js';
import { inSentenceCase } from './unshouted.js';
import { SURE, valuesAmong } from './values.js';

/** Other requests' work can come between two batches. */
const PIECES_PER_BATCH = 64;

/** How much a question for a value raises the odds that a short answer holds one. */
const ASKED_FOR = 10;

/** For each text, the values that the head finds beyond the rules' sure ones, and those of its `doubts` that stand. */
export async function findValues(
  tagger: ValueTagger,
  inspections: readonly Inspection[],
  doubts: readonly Finding[][],
  urgent: boolean,
): Promise<Finding[][]> {
  const pieces = inspections.flatMap((inspection, text) => {
    const { scan } = inspection;
    const lead = leadFor(scan);
    return worthReading(inspection).map(({ start, end }) => ({
      text,
      from: lead.length,
      shift: start - lead.length,
      input: lead + inSentenceCase(scan.text.slice(start, end)),
    }));
  });

  const words = inspections.map((): TaggedWord[] => []);
  for (const batch of chunks(pieces, PIECES_PER_BATCH)) {
    const read = await tagger.read(
      batch.map(({ input }) => withHints(input.toWellFormed())),
      urgent,
    );
    for (const [i, { text, from, shift }] of batch.entries())
      for (const word of itemAt(read, i).filter(({ start }) => start >= from))
        itemAt(words, text).push({ ...word, start: word.start + shift, end: word.end + shift });
  }
  return inspections.map((inspection, i) => settled(inspection, itemAt(words, i), itemAt(doubts, i)));
}

/** A short answer is read with its question, and a value with its key. */
function leadFor({ text, lead: { question, key } }: Scan): string {
  if (key) return `${key.replaceAll('_', ' ')}: `;
  return leadOf(undefined, question && text.length <= LONGEST.answer ? lastQuestionIn(question) : undefined);
}

function worthReading(inspection: Inspection): Range[] {
  const { scan, field } = inspection;
  if (field.patternsOnly) return [];
  const telling = inspection.unexplained(tellingWords(scan));
  const before = (position: number): number => countWhile(telling, ({ start }) => start < position);
  return piecesOf(scan.text).filter(({ start, end }) => before(end) > before(start));
}

function settled(
  inspection: Inspection,
  words: readonly TaggedWord[],
  doubts: readonly Finding[],
): Finding[] {
  const { text, asked } = inspection.scan;
  const standing = doubts.flatMap((doubt) => judgeByHead(doubt, text, words));
  const values = valuesAmong(
    text,
    text.length <= LONGEST.answer ? words.map((word) => ifAsked(word, asked)) : words,
  ).map(({ personal, ...span }) => ({
    ...span,
    unsure: personal < SURE,
  }));
  // A rule knows a value's type better than the head does.
  const sure = standing.filter(({ unsure }) => !unsure);
  return [...standing, ...inspection.unexplained(values, sure)];
}

function ifAsked(word: TaggedWord, asked: readonly string[]): TaggedWord {
  const raised = ASKED_FOR * word.personal;
  return asked.includes(word.type) ? { ...word, personal: raised / (raised + 1 - word.personal) } : word;
}

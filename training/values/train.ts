import { withHints } from '../../src/detect/head/hints.js';
import { tellingWords } from '../../src/detect/head/pieces.js';
import { plainView } from '../../src/detect/plain-view.js';
import { Scan } from '../../src/detect/scan.js';
import { isInflected, readingsOf } from '../../src/language/alphabets.js';
import { flagsOf, Is } from '../../src/language/lexicon.js';
import { wordsIn } from '../../src/language/words.js';
import type { HeadEncoder } from '../../src/models/embedder.js';
import { leadOf, unitsIn, type SpanLabel } from '../../src/models/fact-spans.js';
import { VALUE_LABELS, type ValueLabel } from '../../src/models/value-spans.js';
import { questionsIn, type Examples } from '../examples.js';
import type { Marked } from '../facts/marked.js';
import { Random } from '../random.js';
import { fitTokenHead, UNASKED, type Fitting, type Lesson } from '../token-head/fit.js';
import { textOf, type Part, type ValueExample } from './marked.js';
import { varier } from './vary.js';

const VARIATIONS = 2;
const EPOCHS = 5;
const FROM_FACTS = 7000;

/** What a fact's value is to this head. It is not asked about those that may or may not be personal. */
const AS_VALUE: Partial<Record<SpanLabel, ValueLabel | undefined>> = {
  lives_in: 'PLACE',
  works_at: 'THING',
  vehicle: 'THING',
  device: 'THING',
  uses: 'THING',
  plan: 'THING',
  ...Object.fromEntries(
    ['name', 'address_as', 'address', 'email', 'phone', 'birthday', 'detail'].map((label) => [
      label,
      undefined,
    ]),
  ),
};

/** Makes the detection head, from the written examples and from those of public sets. */
export async function trainValueHead(
  { values, facts, dialogues }: Examples,
  published: readonly ValueExample[],
  encoder: HeadEncoder,
  fitting: Fitting,
): Promise<void> {
  const random = new Random(fitting.seed);
  const vary = varier(values, questionsIn(dialogues), random);
  const hasName = ({ parts }: ValueExample): boolean => parts.some(({ label }) => label === 'PERSON');
  const examples = [
    ...values,
    ...Array.from({ length: VARIATIONS }, () => values.map(vary)).flat(),
    ...published,
    ...published.filter(hasName).map(vary),
    ...random.shuffled(facts.map(fromFact).filter(namesNobody)).slice(0, FROM_FACTS),
  ];
  const widths = [VALUE_LABELS.length];
  await fitTokenHead(examples.filter(wouldBeRead).map(lessonOf), encoder, {
    ...fitting,
    widths,
    epochs: EPOCHS,
  });
}

/** The examples of facts are everyday talk, in which most unfamiliar words are nobody's name. */
function fromFact({ language, question, parts }: Marked): ValueExample {
  return {
    language,
    question,
    parts: parts.map((part): Part =>
      typeof part === 'string'
        ? { text: part, label: 'outside' }
        : { text: part.text, label: part.label in AS_VALUE ? AS_VALUE[part.label] : 'outside' },
    ),
  };
}

/** Their names are not marked unless they are facts, so one that may hold any other is left out. */
function namesNobody({ parts }: ValueExample): boolean {
  const mayBeName = (folded: string): boolean =>
    isInflected(folded)
      ? readingsOf(folded).given + readingsOf(folded).family > 0.5
      : (flagsOf(folded) & (Is.Given | Is.Family)) !== 0 && (flagsOf(folded) & Is.Common) === 0;
  return parts.every(
    ({ text, label }) =>
      label !== 'outside' ||
      !wordsIn(text).some((word) => /^\p{Lu}/u.test(word.text) && mayBeName(word.folded)),
  );
}

function wouldBeRead({ question, parts }: ValueExample): boolean {
  return tellingWords(new Scan(textOf(parts), { question })).length > 0;
}

function lessonOf({ question, parts }: ValueExample): Lesson {
  const laid = [
    { text: leadOf(undefined, question), label: undefined },
    ...parts.map((part) => ({ ...part, text: plainView(part.text).text })),
  ];
  const input = withHints(textOf(laid));
  const labels = laid.flatMap(({ text, label }) =>
    Array.from(text.split(''), () => (label === undefined ? UNASKED : VALUE_LABELS.indexOf(label))),
  );
  return {
    input,
    targetsAt(places) {
      const targets = places.map(() => [UNASKED]);
      // Where two words begin in one token, the first decides. A value that is glued to its label decides for both.
      for (const { start, end, token } of unitsIn(input.text, places).toReversed())
        targets[token] = [Math.min(...labels.slice(start, end))];
      return targets;
    },
  };
}

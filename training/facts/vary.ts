/** Makes further examples of facts from the written ones. */
import { LONGEST, type SpanLabel } from '../../src/models/fact-spans.js';
import { groupBy } from '../../src/platform/lists.js';
import type { Random } from '../random.js';
import { marksIn, textOf, type Mark, type Marked } from './marked.js';

/** Words around a statement, which stands in for their `…`. `quoted` ones take its claim away. */
export interface Frame {
  language: string;
  text: string;
  labels: readonly ('quoted' | 'own')[];
}

/** Values that are names, and so fit into a sentence of any language. */
const NAMES: readonly SpanLabel[] = ['name', 'lives_in', 'works_at', 'plan', 'vehicle', 'device', 'uses'];
/** Their words belong to the sentence around them. */
const FIXED: readonly SpanLabel[] = ['instruction', 'constraint', 'goal', 'detail', 'key', 'when'];
const SHORT = 90;

/** Gives a function that makes another example from one. `questions` are an assistant's, by language. */
export function varier(
  examples: readonly Marked[],
  frames: readonly Frame[],
  questions: ReadonlyMap<string, readonly string[]>,
  random: Random,
): (example: Marked) => Marked {
  const sometimes = (share: number): boolean => random.next() < share;
  const isNamed = (mark: Mark): boolean => mark.stance !== 'over' && !FIXED.includes(mark.label);
  const values = groupBy(
    examples.flatMap((example) =>
      marksIn(example)
        .filter(isNamed)
        .map((mark) => ({ ...mark, language: example.language })),
    ),
    ({ label, language }) => `${label} ${language}`,
  );
  const languages = [...new Set(examples.map(({ language }) => language))];
  const framesIn = groupBy(frames, ({ language }) => language);
  // Those that come after their statement leave the next turn alone.
  const closedFramesIn = groupBy(
    frames.filter(({ text }) => text.startsWith('…')),
    ({ language }) => language,
  );
  const plainIn = groupBy(examples.filter(isPlain), ({ language }) => language);
  const statesOne = (example: Marked): boolean =>
    marksIn(example).length === 1 && marksIn(example)[0]!.stance === 'holds';
  const slipsIn = groupBy(
    examples.filter(isPlain).filter(statesOne),
    (example) => `${marksIn(example)[0]!.label} ${example.language}`,
  );
  const earlierIn = groupBy(
    examples.filter(
      (example) =>
        example.earlier === undefined &&
        example.question === undefined &&
        textOf(example.parts).length <= LONGEST.earlier &&
        marksIn(example).every(({ stance }) => stance === 'holds' || stance === 'ended'),
    ),
    ({ language }) => language,
  );

  function withOtherValues(example: Marked): Marked {
    // A value that stands in both turns stays one value.
    const chosen = new Map<string, string>();
    return mapParts(example, (part) => {
      if (typeof part === 'string' || !isNamed(part)) return part;
      const language =
        NAMES.includes(part.label) && sometimes(0.3) ? random.pick(languages) : example.language;
      const { text: other } = random.pick(values.get(`${part.label} ${language}`) ?? [part]);
      const stays = sometimes(0.25) || (isCyrillic(other) && language !== example.language);
      const text = chosen.get(part.text) ?? (stays ? part.text : other);
      chosen.set(part.text, text);
      return { ...part, text };
    });
  }

  /** Puts a turn before it: the slip that a bare value mends, or else one on another matter. */
  function preceded(example: Marked): Marked {
    const marks = marksIn(example);
    const meant = marks.find(({ stance }) => stance === 'meant');
    if (meant) {
      const slips = slipsIn.get(`${meant.label} ${example.language}`);
      const earlier =
        slips &&
        random
          .pick(slips)
          .parts.map((part) => (typeof part === 'string' ? part : { ...part, stance: 'wrong' as const }));
      return marks.length === 1 && meant.whose === 'user' ? { ...example, earlier } : example;
    }
    // A plain statement before a change is what the head most needs to see stand.
    const other = random.pick((sometimes(0.6) ? plainIn : earlierIn).get(example.language)!);
    const closed = closedFramesIn.get(example.language);
    if (closed && isPlain(other) && sometimes(0.08))
      return { ...example, earlier: framed(other, random.pick(closed)).parts };
    const isApart = marksIn(other).every(({ label }) => marks.every((mark) => mark.label !== label));
    return isApart ? { ...example, earlier: other.parts } : example;
  }

  function joined(example: Marked): Marked {
    const [first, second] = random.shuffled([example, random.pick(plainIn.get(example.language)!)]);
    const between = /[.!?]$/.test(textOf(first!.parts)) ? ' ' : random.pick(['. ', '. ', ', ']);
    return { ...example, parts: [...first!.parts, between, ...second!.parts] };
  }

  function framed(example: Marked, { text, labels }: Frame): Marked {
    const [before = '', after = ''] = text.replaceAll('\\n', '\n').split('…');
    const inner = example.parts.map((part) =>
      typeof part === 'string' || labels.includes('own') ? part : { ...part, stance: 'no' as const },
    );
    return {
      ...example,
      parts: [before, ...inner, /^\s+\p{L}/u.test(after) && sometimes(0.6) ? '.' : '', after],
    };
  }

  function retyped(example: Marked): Marked {
    const retype = random.pick([
      (text: string): string => text,
      (text: string): string => text.toLowerCase(),
      (text: string): string => text.toLowerCase().replace(/[.,!¿¡](?!\S)/g, ''),
      (text: string): string =>
        text
          .normalize('NFD')
          .replace(/(?<=[a-z])\p{M}/giu, '')
          .normalize('NFC'),
      (text: string): string =>
        text.replace(/(?<=\p{L}{3})\p{L}(?=\p{L})/gu, (letter) => (sometimes(0.03) ? '' : letter)),
    ]);
    return mapParts(example, (part) =>
      typeof part === 'string' ? retype(part) : { ...part, text: retype(part.text) },
    );
  }

  return (example) => {
    let varied = example;
    if (isPlain(example)) {
      if (sometimes(0.25)) varied = joined(varied);
      if (marksIn(varied).length > 0 && sometimes(0.45))
        varied = framed(varied, random.pick(framesIn.get(example.language)!));
    }
    if (
      varied.earlier === undefined &&
      textOf(varied.parts).length <= LONGEST.leaning &&
      sometimes(marksIn(example).every(({ stance }) => stance === 'holds') ? 0.45 : 0.6)
    )
      varied = preceded(varied);
    varied = retyped(withOtherValues(varied));
    // A whole sentence says the same after any question.
    const text = textOf(varied.parts);
    const mayFollow = varied.question === undefined && text.length <= LONGEST.answer && /\s.+\s/.test(text);
    return mayFollow && sometimes(0.3)
      ? { ...varied, question: random.pick(questions.get(example.language)!) }
      : varied;
  };
}

/** A short message with no frame of its own, which can stand beside another or inside one. */
function isPlain(example: Marked): boolean {
  return (
    example.question === undefined &&
    example.earlier === undefined &&
    textOf(example.parts).length <= SHORT &&
    marksIn(example).every(({ stance }) => stance === 'holds' || stance === 'ended')
  );
}

function mapParts(example: Marked, map: (part: string | Mark) => string | Mark): Marked {
  return { ...example, earlier: example.earlier?.map(map), parts: example.parts.map(map) };
}

function isCyrillic(text: string): boolean {
  return /\p{sc=Cyrillic}/u.test(text);
}

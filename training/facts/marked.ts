/** Reads the examples of facts: a message on each line, with marks such as `{lives_in:ended Ghent}`. */
import type { Range } from '../../src/domain/pii.js';
import { COLUMNS, leadOf, type SpanLabel, type Stance, type Whose } from '../../src/models/fact-spans.js';
import { SetupError } from '../../src/platform/errors.js';
import { readText } from '../../src/platform/text-file.js';

export interface Mark {
  text: string;
  label: SpanLabel;
  stance: Stance;
  whose: Whose;
}

type Parts = readonly (string | Mark)[];

export interface Marked {
  language: string;
  /** The speaker's turn before, marked as it stands in the light of this one. */
  earlier?: Parts | undefined;
  /** The assistant's, which it answers. */
  question?: string | undefined;
  parts: Parts;
}

const MARK = /\{([a-z_]+)(?::([a-z]+))?(?:@([a-z]+))? ([^{}]+)\}/;

export function readMarked(file: string, language: string): Marked[] {
  return readText(file)
    .split(/\r\n?|\n/)
    .flatMap((line, index): Marked[] => {
      function refuse(problem: string): never {
        throw new SetupError(`${file}, line ${index + 1}: ${problem}.`);
      }
      const oneOf = <T extends string>(known: readonly T[], name: string): T =>
        known.find((other) => other === name) ?? refuse(`"${name}" is not one of ${known.join(', ')}`);

      const partsOf = (marked: string): Parts =>
        marked.split(/(\{[^{}]*\})/).map((part): string | Mark => {
          if (!/[{}]/.test(part)) return part;
          const [, label = '', stance = 'holds', whose = 'user', text = ''] =
            MARK.exec(part) ?? refuse('a mark is written {label:stance@whose value}');
          return {
            text: text.trim(),
            label: oneOf(COLUMNS.label, label),
            stance: oneOf(COLUMNS.stance, stance),
            whose: oneOf(COLUMNS.whose, whose),
          };
        });

      const [turn = '', earlier] = line.trim().replaceAll('\\n', '\n').split(' || ').toReversed();
      const [message = '', question] = turn.split(' >> ').toReversed();
      if (message === '') return [];
      return [
        {
          language,
          earlier: earlier === undefined ? undefined : partsOf(earlier),
          question,
          parts: partsOf(message),
        },
      ];
    });
}

export function marksIn({ parts }: Marked): Mark[] {
  return parts.filter((part) => typeof part !== 'string');
}

export function textOf(parts: Parts): string {
  return parts.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}

/** The text that the head reads, what lies between its two turns, and where each mark stands. */
export function laidOut({ earlier, question, parts }: Marked): {
  text: string;
  between: Range;
  spans: (Mark & Range)[];
} {
  const lead = leadOf(earlier && textOf(earlier), question);
  const placed = (own: Parts, from: number): (Mark & Range)[] =>
    own.flatMap((part, i) => {
      const start = from + textOf(own.slice(0, i)).length;
      return typeof part === 'string' ? [] : [{ ...part, start, end: start + part.text.length }];
    });
  return {
    text: lead + textOf(parts),
    between: { start: textOf(earlier ?? []).length, end: lead.length },
    spans: [...placed(earlier ?? [], 0), ...placed(parts, lead.length)],
  };
}

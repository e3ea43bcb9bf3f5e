/** Reads the examples of personal values: a message on each line, with marks such as `⟦PERSON:Ruth Okoye⟧`. */
import type { Span } from '../../src/domain/pii.js';
import { VALUE_LABELS, type ValueLabel } from '../../src/models/value-spans.js';
import { SetupError } from '../../src/platform/errors.js';
import { readText } from '../../src/platform/text-file.js';

/** The head is not asked about a part with no label. */
export interface Part {
  text: string;
  label: ValueLabel | undefined;
}

export interface ValueExample {
  language: string;
  /** The assistant's, which it answers. */
  question?: string | undefined;
  parts: readonly Part[];
}

export function readValues(file: string, language: string): ValueExample[] {
  return linesIn(file).flatMap((line, index): ValueExample[] => {
    const [, question, message = line] = /^([^⟦]*\?) >> (.+)$/.exec(line) ?? [];
    const parts = message.split(/(⟦[^⟦⟧]*⟧)/).map((part): Part => {
      const [, name = 'outside', text = part] = /^⟦([A-Z_]+):(.+)⟧$/.exec(part) ?? [];
      const label = VALUE_LABELS.find((known) => known === name);
      if (label && !/[⟦⟧]/.test(text)) return { text: text.replaceAll('\\n', '\n'), label };
      throw new SetupError(
        `${file}, line ${index + 1}: a mark is written ⟦TYPE:value⟧, with one of ${VALUE_LABELS.slice(0, -1).join(', ')}.`,
      );
    });
    return line === '' ? [] : [{ language, question, parts }];
  });
}

/** Reads an English public set, as JSON lines of `{text, spans}`. */
export function readPublicSet(file: string): ValueExample[] {
  return [...new Set(linesIn(file))].filter(Boolean).map((line) => {
    const { text, spans } = JSON.parse(line) as { text: string; spans: Span[] };
    const parts: Part[] = [];
    let reached = 0;
    for (const { start, end, type } of spans.toSorted((a, b) => a.start - b.start)) {
      if (start < reached) continue;
      parts.push(
        { text: text.slice(reached, start), label: 'outside' },
        { text: text.slice(start, end), label: VALUE_LABELS.find((known) => known === type) },
      );
      reached = end;
    }
    return { language: 'en', parts: [...parts, { text: text.slice(reached), label: 'outside' }] };
  });
}

export function textOf(parts: readonly Part[]): string {
  return parts.map(({ text }) => text).join('');
}

function linesIn(file: string): string[] {
  return readText(file)
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
}

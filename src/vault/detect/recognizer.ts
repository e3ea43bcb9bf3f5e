import type { PiiType, Span } from '../../domain/pii.js';
import type { Scan } from './scan.js';

/** Finds one kind of value. It must take time in proportion to the text, whatever the text. */
export type Recognizer = (scan: Scan) => Iterable<Span>;

export interface Shape {
  /** A global pattern with bounded repeats. */
  pattern: RegExp;
  /** Whether a match counts with no cue before it: usually its checksum. Left out, it never does. */
  certain?: (value: string) => boolean;
}

/** Pattern, checksum and context: a match counts if it is announced as this type, or is certain and not announced as something harmless. */
export function byShape(type: PiiType, ...shapes: readonly Shape[]): Recognizer {
  return function* (scan) {
    for (const { pattern, certain } of shapes) {
      for (const { 0: value, index } of scan.text.matchAll(pattern)) {
        const span = { start: index, end: index + value.length, type };
        const announced = scan.announced(span);
        if (announced.includes(type) || (!announced.includes('OTHER') && certain?.(value))) yield span;
      }
    }
  };
}

export function digitsOf(value: string): string {
  return value.replace(/\D/g, '');
}

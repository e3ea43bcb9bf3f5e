import type { Range } from '../../src/domain/pii.js';
import { COLUMNS, unitsIn } from '../../src/models/fact-spans.js';
import { UNASKED, type Lesson } from '../token-head/fit.js';
import { laidOut, type Marked } from './marked.js';

export function lessonOf(example: Marked): Lesson {
  const laid = laidOut(example);
  return { input: laid.text, targetsAt: (places) => targetsOf(laid, places) };
}

function targetsOf(
  { text, between, spans }: ReturnType<typeof laidOut>,
  places: readonly Range[],
): number[][] {
  const targets = places.map(() => Object.keys(COLUMNS).map(() => UNASKED));
  // Where two words begin in one token, the first decides.
  for (const { start, end, token } of unitsIn(text, places).toReversed()) {
    if (between.start <= start && start < between.end) continue;
    const span = spans.find((mark) => mark.start < end && start < mark.end);
    targets[token] = span
      ? [
          COLUMNS.bounds.indexOf(start <= span.start ? 'first' : 'further'),
          COLUMNS.label.indexOf(span.label),
          COLUMNS.stance.indexOf(span.stance),
          COLUMNS.whose.indexOf(span.whose),
        ]
      : [COLUMNS.bounds.indexOf('outside'), UNASKED, UNASKED, UNASKED];
  }
  return targets;
}
